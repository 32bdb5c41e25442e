/* The truncated Gaussian for Gibbs samplers, on the caller's NumPy generator. */
#include "call.h"

#define CAPSULE "billiard_gaussian"

typedef struct {
    billiard_gaussian *gaussian;
    size_t variables, rows;
} held_gaussian;

/* What NumPy's BitGenerator.capsule points to, as numpy/random/bitgen.h documents it. */
typedef struct {
    void *state;
    uint64_t (*next_uint64)(void *state);
    uint32_t (*next_uint32)(void *state);
    double (*next_double)(void *state);
} bit_generator;

static unsigned long next_integer(void *state)
{
    const bit_generator *bits = state;
    return bits->next_uint32(bits->state);
}

static double next_uniform(void *state)
{
    const bit_generator *bits = state;
    return bits->next_double(bits->state);
}

static const gsl_rng_type from_numpy = {
    .name = "numpy", .max = UINT32_MAX, .get = next_integer, .get_double = next_uniform};

static void free_gaussian(PyObject *capsule)
{
    held_gaussian *held = PyCapsule_GetPointer(capsule, CAPSULE);
    billiard_gaussian_free(held->gaussian);
    PyMem_Free(held);
}

static int to_gaussian(PyObject *capsule, void *held)
{
    return (*(held_gaussian **)held = PyCapsule_GetPointer(capsule, CAPSULE)) != NULL;
}

static PyObject *new_gaussian(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *rows;
    BEGIN(self, arguments, "O", &rows)
    held_gaussian *held = PyMem_Calloc(1, sizeof *held);
    PyObject *capsule =
        held != NULL ? PyCapsule_New(held, CAPSULE, free_gaussian) : PyErr_NoMemory();
    if (held == NULL || capsule == NULL) {
        PyMem_Free(held);
        return NULL;
    }
    billiard_objective objective;
    billiard_polytope polytope = polytope_of(&self, rows, &objective);
    held->variables = polytope.variables;
    held->rows = polytope.rows;
    RUN(&self, billiard_gaussian_new, &held->gaussian, &polytope);
    return end_call(&self, capsule);
}

static PyObject *set_gaussian(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    held_gaussian *held;
    PyObject *given[7];
    BEGIN(self, arguments, "O&OOOOOOO", to_gaussian, &held, &given[0], &given[1], &given[2],
          &given[3], &given[4], &given[5], &given[6])
    size_t n = held->variables;
    const double *mean = DOUBLES(&self, given[0], n), *covariance = DOUBLES(&self, given[1], n * n);
    const double *precision = DOUBLES(&self, given[2], n * n);
    const double *lower = DOUBLES(&self, given[3], n), *upper = DOUBLES(&self, given[4], n);
    const double *row_lower = DOUBLES(&self, given[5], held->rows);
    const double *row_upper = DOUBLES(&self, given[6], held->rows);
    if (mean != NULL) {
        RUN(&self, billiard_gaussian_set_mean, held->gaussian, mean);
    }
    if (covariance != NULL) {
        RUN(&self, billiard_gaussian_set_covariance, held->gaussian, covariance);
    }
    if (precision != NULL) {
        RUN(&self, billiard_gaussian_set_precision, held->gaussian, precision);
    }
    if (lower != NULL || upper != NULL) {
        RUN(&self, billiard_gaussian_set_bounds, held->gaussian, lower, upper);
    }
    if (row_lower != NULL || row_upper != NULL) {
        RUN(&self, billiard_gaussian_set_row_bounds, held->gaussian, row_lower, row_upper);
    }
    return end_call(&self, Py_NewRef(Py_None));
}

static PyObject *step_gaussian(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    held_gaussian *held;
    PyObject *generator, *array;
    BEGIN(self, arguments, "O&OO", to_gaussian, &held, &generator, &array)
    gsl_rng rng = {&from_numpy, PyCapsule_GetPointer(generator, "BitGenerator")};
    self.failed = rng.state == NULL;
    double *point = OUTPUT(&self, double, array, held->variables);
    RUN(&self, billiard_gaussian_step, held->gaussian, &rng, point);
    return end_call(&self, Py_NewRef(Py_None));
}

PyMethodDef gaussian_functions[] = {
    FUNCTION(new_gaussian),
    FUNCTION(set_gaussian),
    FUNCTION(step_gaussian),
    {0},
};
