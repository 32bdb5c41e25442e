/* Rows for the volume of bodies given as plain rows: time, and the error against the exact value.
 */
#include "benchmark.h"

#include <math.h>
#include <stdio.h>

static void time_volume(subject s, double exact, double wanted, size_t threads, unsigned seeds)
{
    if (!start_row("volume", s.name, threads > 1 ? "two-threads" : "one-thread")) {
        return;
    }
    double squares = 0, start = wall_seconds();
    for (unsigned seed = 1; seed <= seeds; seed++) {
        billiard_measures found = {0};
        billiard_options options = {.size = sizeof options, .seed = seed, .threads = threads};
        must(prepare(&s) ? billiard_measure(s.body, wanted, &options, &found, &failure)
                         : failure.status);
        squares += pow(found.log_volume.value - exact, 2);
    }
    char note[80];
    (void)snprintf(note, sizeof note, "asked for %g, RMS error %.3f over %u seeds", wanted,
                   sqrt(squares / seeds), seeds);
    print_call((wall_seconds() - start) / seeds, note);
    billiard_body_free(s.body);
}

/* The volume of an order polytope is the share of all orderings that agree with it. */
void run_volumes(void)
{
    time_volume((subject){.name = "order-10", .size = 10, .rows = two_level_order},
                2 * lgamma(11) - lgamma(21), 0.1, 1, 32);
    time_volume((subject){.name = "order-50", .size = 50, .rows = two_level_order},
                2 * lgamma(51) - lgamma(101), 0.1, 1, 8);
    time_volume((subject){.name = "order-50", .size = 50, .rows = two_level_order},
                2 * lgamma(51) - lgamma(101), 0.1, 2, 2);
}
