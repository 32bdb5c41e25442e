/* Batches of rays. Each call has its own workspace, so threads can share a body. */
#include "call.h"

typedef struct {
    billiard_body *body;
    billiard_workspace *workspace;
    billiard_rays rays;
    size_t numbers; /* In an array with a point for each ray. */
} batch;

/* From the tuple (count, x, v, rotation, translation). Free the workspace afterwards. */
static void read_batch(call *self, PyObject *tuple, batch *it)
{
    PyObject *x, *v, *rotation_array, *translation_array;
    it->workspace = NULL;
    it->rays = (billiard_rays){.size = sizeof it->rays};
    it->numbers = 0;
    if (!PyArg_ParseTuple(tuple, "O&OOOO", to_size, &it->rays.count, &x, &v, &rotation_array,
                          &translation_array)) {
        self->failed = true;
        return;
    }
    size_t n = billiard_body_variables(it->body);
    it->numbers = it->rays.count * n;
    /* Only a bounce or a scattering writes to these, and rays.py then passes its own copies. */
    it->rays.x = (double *)DOUBLES(self, x, it->numbers);
    it->rays.v = (double *)DOUBLES(self, v, it->numbers);
    const double *rotation = DOUBLES(self, rotation_array, n * n);
    const double *translation = DOUBLES(self, translation_array, n);
    if (!self->failed) {
        self->status = billiard_workspace_new(&it->workspace, it->body, &self->error);
    }
    if (rotation != NULL || translation != NULL) {
        RUN(self, billiard_workspace_place, it->workspace, rotation, translation);
    }
}

/* From the tuple (seed, particles, bounces). */
static void read_keys(call *self, PyObject *tuple, billiard_rays *rays)
{
    PyObject *particles, *bounces;
    self->failed = self->failed ||
                   !PyArg_ParseTuple(tuple, "O&OO", to_word, &rays->seed, &particles, &bounces);
    if (!self->failed) {
        rays->particle = array_of(self, particles, rays->count, sizeof(uint64_t), false);
        rays->bounces = OUTPUT(self, uint64_t, bounces, rays->count);
    }
}

/* From a tuple of the struct's arrays, in their order. */
static billiard_hits hits_of(call *self, PyObject *tuple, const batch *it)
{
    billiard_hits hits = {.size = sizeof hits};
    PyObject *arrays[6];
    self->failed =
        self->failed || !PyArg_ParseTuple(tuple, "OOOOOO", &arrays[0], &arrays[1], &arrays[2],
                                          &arrays[3], &arrays[4], &arrays[5]);
    if (!self->failed) {
        hits.distance = OUTPUT(self, double, arrays[0], it->rays.count);
        hits.facet = OUTPUT(self, size_t, arrays[1], it->rays.count);
        hits.point = OUTPUT(self, double, arrays[2], it->numbers);
        hits.normal = OUTPUT(self, double, arrays[3], it->numbers);
        hits.exit_distance = OUTPUT(self, double, arrays[4], it->rays.count);
        hits.exit_facet = OUTPUT(self, size_t, arrays[5], it->rays.count);
    }
    return hits;
}

static PyObject *end_batch(call *self, batch *it)
{
    billiard_workspace_free(it->workspace);
    return end_call(self, Py_NewRef(Py_None));
}

static PyObject *contains(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    batch it;
    PyObject *rays, *array;
    BEGIN(self, arguments, "O&OO", to_body, &it.body, &rays, &array)
    read_batch(&self, rays, &it);
    bool *inside = OUTPUT(&self, bool, array, it.rays.count);
    RUN(&self, billiard_rays_contains, it.body, &it.rays, inside, it.workspace);
    return end_batch(&self, &it);
}

typedef billiard_status tracer(const billiard_body *body, const billiard_rays *rays,
                               const billiard_hits *hits, billiard_workspace *workspace,
                               billiard_error *error);

static PyObject *trace(PyObject *arguments, tracer *function)
{
    batch it;
    PyObject *rays, *arrays, *keys = NULL;
    BEGIN(self, arguments, "O&OO|O", to_body, &it.body, &rays, &arrays, &keys)
    read_batch(&self, rays, &it);
    billiard_hits hits = hits_of(&self, arrays, &it);
    if (keys != NULL) {
        read_keys(&self, keys, &it.rays);
    }
    RUN(&self, function, it.body, &it.rays, &hits, it.workspace);
    return end_batch(&self, &it);
}

static PyObject *intersect(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return trace(arguments, billiard_rays_intersect);
}

static PyObject *enter(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return trace(arguments, billiard_rays_enter);
}

static PyObject *bounce(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return trace(arguments, billiard_rays_bounce);
}

static PyObject *scatter(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    batch it;
    PyObject *rays, *array, *keys;
    int law;
    BEGIN(self, arguments, "O&OiOO", to_body, &it.body, &rays, &law, &array, &keys)
    read_batch(&self, rays, &it);
    read_keys(&self, keys, &it.rays);
    const double *normals = DOUBLES(&self, array, it.numbers);
    RUN(&self, billiard_rays_scatter, it.body, &it.rays, (billiard_law)law, normals, it.workspace);
    return end_batch(&self, &it);
}

PyMethodDef ray_functions[] = {
    FUNCTION(contains), FUNCTION(intersect), FUNCTION(enter),
    FUNCTION(bounce),   FUNCTION(scatter),   {0},
};
