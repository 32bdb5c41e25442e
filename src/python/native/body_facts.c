/* What a body knows about itself. */
#include "call.h"

/* Longer than the names of solvers and meshes. */
enum { NAME_BYTES = 1024 };

/* A tuple of the strings that a function gives for 0, 1 and so on until NULL. */
static PyObject *all_strings(PyObject *arguments,
                             const char *(*string)(const billiard_body *, size_t))
{
    billiard_body *body;
    if (!PyArg_ParseTuple(arguments, "O&", to_body, &body)) {
        return NULL;
    }
    size_t count = 0;
    while (string(body, count) != NULL) {
        count++;
    }
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple != NULL && i < count; i++) {
        PyObject *text = text_of(string(body, i));
        if (text == NULL || PyTuple_SetItem(tuple, (Py_ssize_t)i, text) != 0) {
            Py_CLEAR(tuple);
        }
    }
    return tuple;
}

static PyObject *variable_names(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return all_strings(arguments, billiard_body_variable_name);
}

static PyObject *notes(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return all_strings(arguments, billiard_body_note);
}

static PyObject *sizes(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    BEGIN(self, arguments, "O&", to_body, &body)
    return Py_BuildValue("nn", (Py_ssize_t)billiard_body_variables(body),
                         (Py_ssize_t)billiard_body_dimension(body));
}

/* The arguments of the format "y#" for a list. */
#define LIST(list)                                                                                 \
    ((list).count > 0 ? (const void *)(list).items : ""),                                          \
        (Py_ssize_t)((list).count * sizeof(size_t))

static PyObject *info(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    BEGIN(self, arguments, "O&", to_body, &body)
    billiard_info found = {0};
    RUN(&self, billiard_body_info, body, &found);
    const char *state = forgive(&self, BILLIARD_ERROR_EMPTY)       ? "empty"
                        : forgive(&self, BILLIARD_ERROR_UNBOUNDED) ? "unbounded"
                                                                   : "bounded";
    return end_call(
        &self, Py_BuildValue(
                   "sNnnddy#[y#y#y#y#y#]", state, text_of(*state != 'b' ? self.error.message : ""),
                   (Py_ssize_t)found.facets, (Py_ssize_t)found.facet_numbers, found.aspect_ratio,
                   found.miss, found.interior_point, (Py_ssize_t)(found.variables * sizeof(double)),
                   LIST(found.fixed), LIST(found.implied), LIST(found.redundant),
                   LIST(found.conflict), LIST(found.forgiven)));
}

static PyObject *facet_name(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    size_t facet;
    BEGIN(self, arguments, "O&O&", to_body, &body, to_size, &facet)
    char name[NAME_BYTES] = "";
    self.status = billiard_body_facet_name(body, facet, name, sizeof name, &self.error);
    return end_call(&self, text_of(name));
}

static PyObject *basis(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    PyObject *array;
    BEGIN(self, arguments, "O&O", to_body, &body, &array)
    double *rows =
        OUTPUT(&self, double, array, billiard_body_dimension(body) * billiard_body_variables(body));
    RUN(&self, billiard_body_basis, body, rows);
    return end_call(&self, Py_NewRef(Py_None));
}

static PyObject *objective(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    BEGIN(self, arguments, "O&", to_body, &body)
    billiard_objective found = {0};
    RUN(&self, billiard_body_objective, body, &found);
    return end_call(&self,
                    Py_BuildValue("y#dN", found.coefficients,
                                  (Py_ssize_t)(billiard_body_variables(body) * sizeof(double)),
                                  found.constant, PyBool_FromLong(found.maximise)));
}

static PyObject *bounds(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    PyObject *lower_array, *upper_array;
    BEGIN(self, arguments, "O&OO", to_body, &body, &lower_array, &upper_array)
    double *lower = OUTPUT(&self, double, lower_array, billiard_body_variables(body));
    double *upper = OUTPUT(&self, double, upper_array, billiard_body_variables(body));
    RUN(&self, billiard_body_bounds, body, lower, upper);
    return end_call(&self, Py_NewRef(Py_None));
}

static PyObject *optimise(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    PyObject *costs_array, *point_array;
    int maximise;
    BEGIN(self, arguments, "O&OpO", to_body, &body, &costs_array, &maximise, &point_array)
    const double *costs = DOUBLES(&self, costs_array, billiard_body_variables(body));
    double *point = OUTPUT(&self, double, point_array, billiard_body_variables(body)), value = 0;
    RUN(&self, billiard_body_optimise, body, costs, maximise, &value, point);
    return end_call(&self, PyFloat_FromDouble(value));
}

PyMethodDef body_functions[] = {
    FUNCTION(bounds),         FUNCTION(optimise),
    FUNCTION(variable_names), FUNCTION(notes),
    FUNCTION(sizes),          FUNCTION(info),
    FUNCTION(facet_name),     FUNCTION(basis),
    FUNCTION(objective),      {0},
};
