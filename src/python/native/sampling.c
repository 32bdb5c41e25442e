/* Samplers and their checkpoints. */
#include "call.h"

#define CAPSULE "billiard_sampler"

typedef struct {
    billiard_sampler *sampler;
    size_t variables;
} held_sampler;

static void free_sampler(PyObject *capsule)
{
    held_sampler *held = PyCapsule_GetPointer(capsule, CAPSULE);
    billiard_sampler_free(held->sampler);
    PyMem_Free(held);
}

static int to_sampler(PyObject *capsule, void *held)
{
    return (*(held_sampler **)held = PyCapsule_GetPointer(capsule, CAPSULE)) != NULL;
}

static PyObject *end_with_sampler(call *self, billiard_sampler *sampler, size_t variables)
{
    if (sampler == NULL) {
        return end_call(self, NULL);
    }
    held_sampler *held = PyMem_Malloc(sizeof *held);
    PyObject *capsule =
        held != NULL ? PyCapsule_New(held, CAPSULE, free_sampler) : PyErr_NoMemory();
    if (held != NULL && capsule != NULL) {
        *held = (held_sampler){sampler, variables};
    } else {
        billiard_sampler_free(sampler);
        PyMem_Free(held);
    }
    return end_call(self, capsule);
}

static PyObject *new_sampler(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    int boundary;
    PyObject *choices;
    BEGIN(self, arguments, "O&pO", to_body, &body, &boundary, &choices)
    billiard_density density;
    billiard_options options = options_of(&self, choices, billiard_body_variables(body), &density);
    billiard_sampler *sampler = NULL;
    RUN(&self, billiard_sampler_new, &sampler, body,
        boundary ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR, &options);
    return end_with_sampler(&self, sampler, billiard_body_variables(body));
}

static PyObject *load_sampler(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    const char *bytes;
    Py_ssize_t size;
    PyObject *choices;
    BEGIN(self, arguments, "O&y#O", to_body, &body, &bytes, &size, &choices)
    billiard_density density;
    billiard_options options = options_of(&self, choices, billiard_body_variables(body), &density);
    billiard_sampler *sampler = NULL;
    RUN(&self, billiard_sampler_load, &sampler, body, bytes, (size_t)size, &options);
    return end_with_sampler(&self, sampler, billiard_body_variables(body));
}

static PyObject *continue_sampler(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *body;
    held_sampler *held;
    PyObject *choices;
    BEGIN(self, arguments, "O&O&O", to_body, &body, to_sampler, &held, &choices)
    billiard_density density;
    billiard_options options = options_of(&self, choices, billiard_body_variables(body), &density);
    billiard_sampler *sampler = NULL;
    RUN(&self, billiard_sampler_continue, &sampler, held->sampler, body, &options);
    return end_with_sampler(&self, sampler, billiard_body_variables(body));
}

static PyObject *chain_points(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    held_sampler *held;
    PyObject *array;
    BEGIN(self, arguments, "O&O", to_sampler, &held, &array)
    billiard_settings found = {0};
    self.status = billiard_sampler_settings(held->sampler, &found, &self.error);
    double *points = OUTPUT(&self, double, array, found.chains * held->variables);
    RUN(&self, billiard_sampler_points, held->sampler, points);
    return end_call(&self, Py_NewRef(Py_None));
}

static PyObject *save_sampler(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    held_sampler *held;
    BEGIN(self, arguments, "O&", to_sampler, &held)
    void *buffer = NULL;
    size_t size = 0;
    RUN(&self, billiard_sampler_save, held->sampler, &buffer, &size);
    PyObject *bytes = PyBytes_FromStringAndSize(buffer, (Py_ssize_t)size);
    free(buffer);
    return end_call(&self, bytes);
}

static PyObject *save_sampler_file(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    held_sampler *held;
    const char *path;
    BEGIN(self, arguments, "O&y", to_sampler, &held, &path)
    RUN(&self, billiard_sampler_save_file, held->sampler, path);
    return end_call(&self, Py_NewRef(Py_None));
}

/* Draws that did not converge are still handed over, so the result is that message or None. */
static PyObject *end_with_verdict(call *self)
{
    bool unmixed = !self->failed && forgive(self, BILLIARD_NOT_CONVERGED);
    return end_call(self, unmixed ? text_of(self->error.message) : Py_NewRef(Py_None));
}

static PyObject *draw(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    held_sampler *held;
    size_t count;
    PyObject *arrays[3];
    BEGIN(self, arguments, "O&O&OOOO", to_sampler, &held, to_size, &count, &arrays[0], &arrays[1],
          &arrays[2], &self.reporter)
    double *points = OUTPUT(&self, double, arrays[0], count * held->variables);
    size_t *facets = OUTPUT(&self, size_t, arrays[1], count);
    double *normals = OUTPUT(&self, double, arrays[2], count * held->variables);
    if (facets != NULL || normals != NULL) {
        RUN(&self, billiard_sampler_draw_facets, held->sampler, count, points, facets, normals);
    } else {
        RUN(&self, billiard_sampler_draw, held->sampler, count, points);
    }
    return end_with_verdict(&self);
}

/* The number of draws is not known beforehand, so they go to bytearrays that grow. */
typedef struct {
    call *owner;
    size_t variables;
    PyObject *points, *facets, *normals;
} growing;

static bool append(PyObject *array, const void *items, size_t size)
{
    Py_ssize_t used = PyByteArray_Size(array);
    if (items == NULL || size == 0) {
        return true;
    }
    if (PyByteArray_Resize(array, used + (Py_ssize_t)size) != 0) {
        return false;
    }
    memcpy(PyByteArray_AsString(array) + used, items, size);
    return true;
}

static int take_draws(void *data, const billiard_draws *draws)
{
    growing *to = data;
    size_t size = draws->count * to->variables * sizeof(double);
    PyEval_RestoreThread(to->owner->idle);
    to->owner->failed |= !append(to->points, draws->points, size) ||
                         !append(to->facets, draws->facets, draws->count * sizeof(size_t)) ||
                         !append(to->normals, draws->normals, size);
    to->owner->idle = PyEval_SaveThread();
    return to->owner->failed;
}

static PyObject *draw_until(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    held_sampler *held;
    growing to;
    billiard_run run = {.size = sizeof run, .sink = take_draws, .data = &to};
    int normals;
    BEGIN(self, arguments, "O&O&dpYYYO", to_sampler, &held, to_word, &run.count, &run.ess, &normals,
          &to.points, &to.facets, &to.normals, &self.reporter)
    to.owner = &self;
    to.variables = held->variables;
    run.normals = normals;
    RUN(&self, billiard_sampler_run, held->sampler, &run);
    return end_with_verdict(&self);
}

static PyObject *settings(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    held_sampler *held;
    BEGIN(self, arguments, "O&", to_sampler, &held)
    billiard_settings found = {0};
    self.status = billiard_sampler_settings(held->sampler, &found, &self.error);
    return end_call(&self,
                    Py_BuildValue("KsNnnnK", (unsigned long long)found.seed, found.method,
                                  PyBool_FromLong(found.domain == BILLIARD_BOUNDARY),
                                  (Py_ssize_t)found.thin, (Py_ssize_t)found.chains,
                                  (Py_ssize_t)found.first_chain, (unsigned long long)found.draws));
}

static PyObject *diagnose(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    held_sampler *held;
    PyObject *ess_array, *rhat_array;
    BEGIN(self, arguments, "O&OO", to_sampler, &held, &ess_array, &rhat_array)
    double *ess = OUTPUT(&self, double, ess_array, held->variables);
    double *rhat = OUTPUT(&self, double, rhat_array, held->variables);
    billiard_diagnostics found = {0};
    RUN(&self, billiard_sampler_diagnose, held->sampler, &found, ess, rhat);
    forgive(&self, BILLIARD_NOT_CONVERGED);
    return end_call(&self, self.failed
                               ? NULL
                               : Py_BuildValue("iddn", (int)found.verdict, found.ess, found.rhat,
                                               (Py_ssize_t)found.worst_variable));
}

PyMethodDef sampler_functions[] = {
    FUNCTION(new_sampler),
    FUNCTION(continue_sampler),
    FUNCTION(chain_points),
    FUNCTION(load_sampler),
    FUNCTION(save_sampler),
    FUNCTION(save_sampler_file),
    FUNCTION(draw),
    FUNCTION(draw_until),
    FUNCTION(settings),
    FUNCTION(diagnose),
    {0},
};
