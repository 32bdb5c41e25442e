/* Measures, means and rank statistics. Each fills a NumPy array that is laid out as its struct. */
#include "callbacks.h"

/* What the three measures have in common. */
typedef struct {
    billiard_body *body;
    double error;
    billiard_density density;
    billiard_options options;
    PyObject *results;
} measuring;

/* From the tuple (body, error, options, results). */
static void read_measuring(call *self, PyObject *tuple, measuring *it)
{
    PyObject *choices = NULL;
    *it = (measuring){0};
    self->failed =
        !PyArg_ParseTuple(tuple, "O&dOO", to_body, &it->body, &it->error, &choices, &it->results);
    it->options = options_of(self, choices, billiard_body_variables(it->body), &it->density);
}

static PyObject *measure(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *common;
    BEGIN(self, arguments, "O", &common)
    measuring it;
    read_measuring(&self, common, &it);
    billiard_measures *measures = OUTPUT(&self, billiard_measures, it.results, 1);
    RUN(&self, billiard_measure, it.body, it.error, &it.options, measures);
    return end_call(&self, Py_NewRef(Py_None));
}

static PyObject *facet_shares(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *common;
    BEGIN(self, arguments, "O", &common)
    measuring it;
    read_measuring(&self, common, &it);
    billiard_info info = {0};
    RUN(&self, billiard_body_info, it.body, &info);
    forgive(&self, BILLIARD_ERROR_UNBOUNDED);
    billiard_estimate *shares = OUTPUT(&self, billiard_estimate, it.results, info.facet_numbers);
    RUN(&self, billiard_facet_shares, it.body, it.error, &it.options, shares);
    return end_call(&self, Py_NewRef(Py_None));
}

static PyObject *mean(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *common, *callback;
    int boundary;
    BEGIN(self, arguments, "OpO", &common, &boundary, &callback)
    measuring it;
    read_measuring(&self, common, &it);
    billiard_estimate *found = OUTPUT(&self, billiard_estimate, it.results, 1);
    RUN(&self, billiard_mean, it.body, boundary ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR,
        call_function, callback, it.error, &it.options, found);
    return end_call(&self, Py_NewRef(Py_None));
}

static PyObject *rank_diagnose(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t variables, chains, count;
    PyObject *draws_array, *array;
    BEGIN(self, arguments, "O&O&O&OO", to_size, &variables, to_size, &chains, to_size, &count,
          &draws_array, &array)
    const double *draws = DOUBLES(&self, draws_array, count * variables);
    billiard_rank_statistics *found = OUTPUT(&self, billiard_rank_statistics, array, variables);
    RUN(&self, billiard_rank_diagnose, variables, chains, count, draws, found);
    return end_call(&self, Py_NewRef(Py_None));
}

PyMethodDef measure_functions[] = {
    FUNCTION(measure), FUNCTION(facet_shares), FUNCTION(mean), FUNCTION(rank_diagnose), {0},
};
