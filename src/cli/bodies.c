#include "bodies.h"

#include "allocate.h"
#include "changes.h"
#include "models.h"
#include "progress_line.h"
#include "spelling.h"
#include "typed_numbers.h"
#include <billiard/polytope.h>
#include <billiard/shapes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    size_t size; /* N, or how many lengths there are. */
    double *numbers;
} parameters;

typedef billiard_status builder(billiard_body **body, const parameters *given,
                                billiard_error *error);

static billiard_status box(billiard_body **body, const parameters *given, billiard_error *error)
{
    double *lower = NEW(double, given->size), *upper = NEW(double, given->size);
    for (size_t j = 0; j < given->size; j++) {
        upper[j] = given->numbers[j] / 2;
        lower[j] = -upper[j];
    }
    return billiard_body_box(body, given->size, lower, upper, error);
}

static billiard_status cube(billiard_body **body, const parameters *given, billiard_error *error)
{
    parameters sides = {given->size, NEW(double, given->size)};
    for (size_t j = 0; j < sides.size; j++) {
        sides.numbers[j] = 2;
    }
    return box(body, &sides, error);
}

static billiard_status simplex(billiard_body **body, const parameters *given, billiard_error *error)
{
    return billiard_body_simplex(body, given->size, error);
}

static billiard_status birkhoff(billiard_body **body, const parameters *given,
                                billiard_error *error)
{
    return billiard_body_birkhoff(body, given->size, error);
}

static billiard_status ball(billiard_body **body, const parameters *given, billiard_error *error)
{
    return billiard_body_ball(body, given->size, NULL, 1, error);
}

static billiard_status ellipsoid(billiard_body **body, const parameters *given,
                                 billiard_error *error)
{
    if (given->size > BILLIARD_MAX_ENTRIES / given->size) {
        *error =
            (billiard_error){.status = BILLIARD_ERROR_LIMIT, .message = "past the limit of axes"};
        return error->status;
    }
    double *axes = calloc(given->size * given->size, sizeof *axes);
    if (axes == NULL) {
        *error = (billiard_error){.status = BILLIARD_ERROR_MEMORY, .message = "out of memory"};
        return error->status;
    }
    for (size_t j = 0; j < given->size; j++) {
        axes[j * given->size + j] = given->numbers[j];
    }
    billiard_status status = billiard_body_ellipsoid(body, given->size, NULL, axes, error);
    free(axes);
    return status;
}

static billiard_status lp_ball(billiard_body **body, const parameters *given, billiard_error *error)
{
    return billiard_body_lp_ball(body, given->size, NULL, 1, given->numbers[1], error);
}

static billiard_status cylinder(billiard_body **body, const parameters *given,
                                billiard_error *error)
{
    return billiard_body_cylinder(body, given->size, 1, given->numbers[1], error);
}

static billiard_status capsule(billiard_body **body, const parameters *given, billiard_error *error)
{
    return billiard_body_capsule(body, given->size, 1, given->numbers[1], error);
}

static billiard_status cone(billiard_body **body, const parameters *given, billiard_error *error)
{
    return billiard_body_cone(body, given->size, 1, 0, given->numbers[1], error);
}

static billiard_status frustum(billiard_body **body, const parameters *given, billiard_error *error)
{
    return billiard_body_cone(body, given->size, 1, given->numbers[2], given->numbers[1], error);
}

static billiard_status correlations(billiard_body **body, const parameters *given,
                                    billiard_error *error)
{
    return billiard_body_correlations(body, given->size, error);
}

typedef struct {
    const char *pattern;
    size_t numbers; /* N first; 0 for any number of lengths. */
    builder *build;
    const char *meaning;
} built_in;

static const built_in built_ins[] = {
    {"cube:N", 1, cube, "the cube [-1, 1]^N"},
    {"box:SIDES", 0, box, "the centred box with sides such as 1,2,10"},
    {"simplex:N", 1, simplex, "x >= 0 and sum x <= 1 in N variables"},
    {"birkhoff:N", 1, birkhoff, "the doubly stochastic N by N matrices"},
    {"ball:N", 1, ball, "the unit ball"},
    {"ellipsoid:AXES", 0, ellipsoid, "the ellipsoid with semi-axes such as 1,2,10"},
    {"lp-ball:N,P", 2, lp_ball, "the unit l_P ball, for P from 1 to inf"},
    {"cylinder:N,LENGTH", 2, cylinder, "the cylinder of radius 1 along x1"},
    {"capsule:N,LENGTH", 2, capsule, "that cylinder with half balls on its ends"},
    {"cone:N,LENGTH", 2, cone, "the cone along x1 on a base of radius 1"},
    {"frustum:N,LENGTH,RADIUS", 3, frustum, "that cone with a top of this radius"},
    {"correlations:N", 1, correlations, "the N by N correlation matrices"},
};
enum { BUILT_INS = sizeof built_ins / sizeof *built_ins };

void print_bodies(void)
{
    puts("\nBODY is a file, gzipped or not: a polytope (.ine, .ext, .mps, .lp), a metabolic\n"
         "model (.xml, .sbml, .json) or a mesh (.stl, .obj, .off). Or it is one of these:");
    for (size_t i = 0; i < BUILT_INS; i++) {
        printf("  %-28s%s\n", built_ins[i].pattern, built_ins[i].meaning);
    }
}

static outcome read_parameters(const char *word, const built_in *kind, parameters *given)
{
    const char *colon = strchr(word, ':');
    given->numbers = NEW(double, strlen(word));
    size_t count = colon == NULL ? 0 : parse_list(word, colon + 1, given->numbers, strlen(word));
    if (count == 0 || (kind->numbers > 0 && count != kind->numbers)) {
        return FAIL(FAILED, "%s: write it as %s", word, kind->pattern);
    }
    double size = kind->numbers > 0 ? given->numbers[0] : (double)count;
    if (size > BILLIARD_MAX_VARIABLES) {
        return FAIL(FAILED, "%s: past the limit of %d variables", word, BILLIARD_MAX_VARIABLES);
    }
    if (size < 1 || size != floor(size)) {
        return FAIL(FAILED, "%s: N must be a positive whole number", word);
    }
    given->size = (size_t)size;
    for (size_t j = 0; kind->numbers == 0 && j < count; j++) {
        if (!(given->numbers[j] > 0 && isfinite(given->numbers[j]))) {
            return FAIL(FAILED, "%s: length %zu must be positive and finite", word, j + 1);
        }
    }
    return DONE;
}

static outcome refuse_built_in(const char *word, size_t length)
{
    const char *names[BUILT_INS];
    for (size_t i = 0; i < BUILT_INS; i++) {
        const char *pattern = built_ins[i].pattern;
        names[i] = new_text("%.*s", (int)strcspn(pattern, ":"), pattern);
    }
    char nearest[SUGGESTION_ROOM];
    suggest_names(new_text("%.*s", (int)length, word), names, BUILT_INS, nearest);
    return FAIL(FAILED, "%s: no such file or built-in body%s", word,
                nearest[0] != '\0' ? nearest : "; 'billiard --help' lists them");
}

static outcome open_body(const char *word, billiard_body **body)
{
    billiard_error error;
    if (is_model_file(word)) {
        return read_model(word, body);
    }
    if (access(word, F_OK) == 0) {
        return judge(billiard_body_read(body, word, &error), word, &error);
    }
    size_t length = strcspn(word, ":");
    for (size_t i = 0; i < BUILT_INS; i++) {
        const built_in *kind = &built_ins[i];
        if (strncmp(word, kind->pattern, length) == 0 && kind->pattern[length] == ':') {
            parameters given;
            TRY(read_parameters(word, kind, &given));
            return judge(kind->build(body, &given, &error), word, &error);
        }
    }
    if (word[length] == ':' || strpbrk(word, "./") == NULL) {
        return refuse_built_in(word, length);
    }
    /* It was meant as a file, and the reader can say best why it is not there. */
    return judge(billiard_body_read(body, word, &error), word, &error);
}

outcome load_body(const request *asked, billiard_body **body)
{
    *body = NULL;
    show_progress("preparing", -1);
    TRY(open_body(asked->body, body));
    return change_body(asked, body);
}

void mention_forgiven_rows(const request *asked, const billiard_body *body)
{
    billiard_info info = {0};
    (void)billiard_body_info(body, &info, NULL);
    if (info.forgiven.count > 0) {
        complain("%s: %zu row%s met only to within %.2g, which is taken for rounding; "
                 "'billiard info' says which",
                 asked->body, info.forgiven.count, info.forgiven.count == 1 ? " is" : "s are",
                 info.miss);
    }
}

outcome with_body(const request *asked, outcome (*use)(const request *, const billiard_body *))
{
    billiard_body *body;
    outcome result = load_body(asked, &body);
    result = result == DONE ? use(asked, body) : result;
    billiard_body_free(body);
    return result;
}
