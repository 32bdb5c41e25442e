/* From Python's objects to the library's arrays and structs. */
#include "callbacks.h"

int to_word(PyObject *number, void *word)
{
    PyObject *whole = PyNumber_Index(number);
    if (whole == NULL) {
        return 0;
    }
    *(uint64_t *)word = PyLong_AsUnsignedLongLong(whole);
    Py_DECREF(whole);
    if (PyErr_Occurred()) {
        PyErr_Clear();
        PyErr_Format(PyExc_ValueError, "expected a whole number from 0 to 2**64 - 1, found %S",
                     number);
        return 0;
    }
    return 1;
}

int to_size(PyObject *number, void *size)
{
    uint64_t word = 0;
    int done = to_word(number, &word);
    *(size_t *)size = word < SIZE_MAX ? (size_t)word : SIZE_MAX;
    return done;
}

void *array_of(call *self, PyObject *array, size_t count, size_t size, bool writable)
{
    if (self->failed || array == Py_None) {
        return NULL;
    }
    Py_buffer *view = &self->arrays[self->array_count];
    if (PyObject_GetBuffer(array, view, writable ? PyBUF_WRITABLE : PyBUF_SIMPLE) != 0) {
        self->failed = true;
        return NULL;
    }
    self->array_count++;
    if ((size_t)view->len / size != count) {
        PyErr_Format(PyExc_ValueError, "expected an array of %zu numbers, found %zu", count,
                     (size_t)view->len / size);
        self->failed = true;
    }
    return self->failed ? NULL : view->buf;
}

const char *const *strings_of(call *self, PyObject *tuple, size_t count)
{
    if (self->failed || tuple == Py_None) {
        return NULL;
    }
    if (!PyTuple_Check(tuple) || (size_t)PyTuple_Size(tuple) != count) {
        PyErr_Format(PyExc_ValueError, "expected %zu names", count);
        self->failed = true;
        return NULL;
    }
    PyObject *room =
        keep(self, PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(char *))));
    char **strings = room != NULL ? (char **)PyByteArray_AsString(room) : NULL;
    for (size_t i = 0; strings != NULL && !self->failed && i < count; i++) {
        PyObject *name = PyTuple_GetItem(tuple, (Py_ssize_t)i);
        strings[i] = NULL;
        self->failed = name != Py_None && PyBytes_AsStringAndSize(name, &strings[i], NULL) != 0;
    }
    return (const char *const *)strings;
}

billiard_matrix matrix_of(call *self, PyObject *matrix, size_t variables)
{
    billiard_matrix found = {0};
    PyObject *values, *starts, *columns;
    if (self->failed || matrix == Py_None) {
        return found;
    }
    if (!PyArg_ParseTuple(matrix, "O&OOO", to_size, &found.rows, &values, &starts, &columns)) {
        self->failed = true;
        return found;
    }
    found.starts = SIZES(self, starts, found.rows + 1);
    size_t entries = found.starts != NULL ? found.starts[found.rows] : found.rows * variables;
    found.values = DOUBLES(self, values, entries);
    found.columns = SIZES(self, columns, entries);
    return found;
}

billiard_polytope polytope_of(call *self, PyObject *tuple, billiard_objective *objective)
{
    billiard_polytope p = {.size = sizeof p, .progress = report_progress};
    PyObject *matrix, *row_lower, *row_upper, *lower, *upper, *names, *row_names, *costs;
    int maximise;
    *objective = (billiard_objective){0};
    if (!PyArg_ParseTuple(tuple, "O&OOOOOOO(Odp)", to_size, &p.variables, &matrix, &row_lower,
                          &row_upper, &lower, &upper, &names, &row_names, &costs,
                          &objective->constant, &maximise)) {
        self->failed = true;
        return p;
    }
    billiard_matrix rows = matrix_of(self, matrix, p.variables);
    p.rows = rows.rows;
    p.values = rows.values;
    p.starts = rows.starts;
    p.columns = rows.columns;
    p.row_lower = DOUBLES(self, row_lower, p.rows);
    p.row_upper = DOUBLES(self, row_upper, p.rows);
    p.lower = DOUBLES(self, lower, p.variables);
    p.upper = DOUBLES(self, upper, p.variables);
    p.variable_names = strings_of(self, names, p.variables);
    p.row_names = strings_of(self, row_names, p.rows);
    objective->coefficients = DOUBLES(self, costs, p.variables);
    objective->maximise = maximise;
    p.objective = objective->coefficients != NULL ? objective : NULL;
    return p;
}

static void read_density(call *self, PyObject *tuple, size_t n, billiard_density *density)
{
    PyObject *rate, *mean, *covariance, *deviations, *precision, *measured, *values, *errors;
    PyObject *dirichlet, *callback;
    int has_gradients;
    if (!PyArg_ParseTuple(tuple, "OOOOOOOOOOp", &rate, &mean, &covariance, &deviations, &precision,
                          &measured, &values, &errors, &dirichlet, &callback, &has_gradients)) {
        self->failed = true;
        return;
    }
    *density = (billiard_density){.size = sizeof *density, .has_gradients = has_gradients};
    density->rate = DOUBLES(self, rate, n);
    density->mean = DOUBLES(self, mean, n);
    density->covariance = DOUBLES(self, covariance, n * n);
    density->deviations = DOUBLES(self, deviations, n);
    density->precision = matrix_of(self, precision, n);
    density->measured = matrix_of(self, measured, n);
    density->measured_values = DOUBLES(self, values, density->measured.rows);
    density->measured_deviations = DOUBLES(self, errors, density->measured.rows);
    density->dirichlet = DOUBLES(self, dirichlet, n);
    if (callback != Py_None) {
        density->log_densities = call_batch;
        density->data = callback;
    }
}

billiard_options options_of(call *self, PyObject *tuple, size_t variables,
                            billiard_density *density)
{
    billiard_options options = {.size = sizeof options, .progress = report_progress};
    PyObject *facets, *starts, *factors;
    int has_seed, rounding, walk;
    if (self->failed ||
        !PyArg_ParseTuple(tuple, "pO&piO&O&O&O&O&OOOO", &has_seed, to_word, &options.seed,
                          &rounding, &walk, to_size, &options.thin, to_size, &options.chains,
                          to_size, &options.first_chain, to_size, &options.threads, to_size,
                          &options.facet_count, &facets, &starts, &factors, &self->reporter)) {
        self->failed = true;
        return options;
    }
    options.zero_is_a_seed = has_seed;
    options.no_rounding = !rounding;
    options.walk = (billiard_walk)walk;
    options.facets = SIZES(self, facets, options.facet_count);
    options.starts = DOUBLES(self, starts, options.chains * variables);
    if (factors != Py_None) {
        read_density(self, factors, variables, density);
        options.density = density;
    }
    return options;
}
