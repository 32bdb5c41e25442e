/* The benchmark's groups of rows, and what they share. */
#ifndef BENCHMARK_BENCHMARK_H
#define BENCHMARK_BENCHMARK_H

#include "arrays.h"
#include "handwritten.h"
#include "timing.h"

#include <billiard/billiard.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Ends the program with the library's message if `call`, which is given `&failure`, fails. */
extern billiard_error failure;
void must(billiard_status call);

/* Starts a row, named `group/body/method`. False if the command line does not ask for it. */
bool start_row(const char *group, const char *body, const char *method);

/* End the row. Times are in seconds; one that is 0 is left out. */
void print_walk(timing result, double preparation, double warm_up, const char *note);
void print_call(double seconds, const char *note);
void print_failure(void);

/* How long rows are timed, unless they ask otherwise. */
effort usual_effort(void);

/* The mean time of a call. */
double time_call(void (*call)(void *state), void *state);

/* A body that is made when a row first needs it: from the polytope if there is one, or by `make`.
 */
typedef struct subject {
    const char *name;
    size_t size;
    const char *path;
    polytope (*rows)(size_t size);
    billiard_status (*make)(billiard_body **body, const struct subject *subject);
    billiard_body *body; /* The caller frees it. */
    double preparation;
} subject;

/* False, with `failure` filled, if the body cannot be made. */
bool prepare(subject *s);

/* One row for the sampler; the options need no size or seed. */
void time_sampler(const char *group, subject *s, const char *method, billiard_domain domain,
                  billiard_options options);

/* The rows for the default sampler inside and on the boundary. */
void time_defaults(const char *group, subject *s);

/* One chain of a walk as a textbook gives it, on GSL and BLAS. */
bool has_textbook(billiard_walk walk);
timing time_textbook(polytope p, billiard_walk walk);

/* The rows for rays in a body of three dimensions, which it frees. `handwritten` may be NULL. */
void time_shape(const char *name, billiard_body *body, handwritten_bounces *handwritten);

void run_polytopes(void);
void run_file(const char *path);
void run_threads(void);
void run_densities(void);
void run_statistics(void);
void run_dimensions(void);
void run_modes(void);
void run_kinds(void);
void run_volumes(void);
void run_calls(void);
void run_preparation(void);
void run_rays(void);
void run_formulas(void);
void run_large(void);

#endif
