/* A libFuzzer target: any table must give a message, or finite numbers for known variables. */
#include "table_files.h"
#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The readers need no more of a body than its names, nor more of a message than that it came. */
static bool complained;

void complain(const char *format, ...) { complained = format != NULL; }

size_t billiard_body_variables(const billiard_body *body) { return body == NULL ? 2 : 0; }

const char *billiard_body_variable_name(const billiard_body *body, size_t variable)
{
    return body == NULL && variable == 0 ? "a" : "b";
}

static void insist(bool holds)
{
    if (!holds) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fopen("table.csv", "wb");
    insist(file != NULL && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    double matrix[4] = {NAN, NAN, NAN, NAN};
    complained = false;
    insist((read_covariance("table.csv", NULL, matrix) != DONE) == complained);
    for (size_t k = 0; k < 4 && !complained; k++) {
        insist(isfinite(matrix[k]));
    }
    measurements found;
    complained = false;
    insist((read_measurements("table.csv", NULL, &found) != DONE) == complained);
    insist(complained || found.count > 0);
    for (size_t k = 0; k < found.count; k++) {
        insist(found.variables[k] < 2 && isfinite(found.means[k]) && found.deviations[k] > 0);
    }
    free_measurements(&found);
    return 0;
}
