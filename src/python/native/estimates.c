/* Measures, means and rank statistics. Each fills a NumPy array that is laid out as its struct. */
#include "callbacks.h"

static PyObject *measure(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    double error;
    PyObject *choices, *array;
    BEGIN(self, arguments, "O&dOO", to_body, &body, &error, &choices, &array)
    billiard_density density;
    billiard_options options = options_of(&self, choices, billiard_body_variables(body), &density);
    billiard_measures *measures = OUTPUT(&self, billiard_measures, array, 1);
    RUN(&self, billiard_measure, body, error, &options, measures);
    return end_call(&self, Py_NewRef(Py_None));
}

static PyObject *facet_shares(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    double error;
    PyObject *choices, *array;
    BEGIN(self, arguments, "O&dOO", to_body, &body, &error, &choices, &array)
    billiard_density density;
    billiard_options options = options_of(&self, choices, billiard_body_variables(body), &density);
    billiard_info info = {0};
    RUN(&self, billiard_body_info, body, &info);
    forgive(&self, BILLIARD_ERROR_UNBOUNDED);
    billiard_estimate *shares = OUTPUT(&self, billiard_estimate, array, info.facet_numbers);
    RUN(&self, billiard_facet_shares, body, error, &options, shares);
    return end_call(&self, Py_NewRef(Py_None));
}

static PyObject *mean(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    int boundary;
    double error;
    PyObject *callback, *choices, *array;
    BEGIN(self, arguments, "O&pOdOO", to_body, &body, &boundary, &callback, &error, &choices,
          &array)
    billiard_density density;
    billiard_options options = options_of(&self, choices, billiard_body_variables(body), &density);
    billiard_estimate *found = OUTPUT(&self, billiard_estimate, array, 1);
    RUN(&self, billiard_mean, body, boundary ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR, call_function,
        callback, error, &options, found);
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
