#include "call.h"

#include <time.h>

/* Taking the interpreter's lock can wait on other threads, so it is not done more often. */
#define REPORT_SECONDS 0.05

/* A sampler keeps its progress function from call to call, so that cannot be given the call. */
static _Thread_local call *running;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void begin_call(call *self)
{
    self->failed = false;
    self->status = BILLIARD_OK;
    self->array_count = 0;
    self->kept = self->reporter = NULL;
}

static void raise_failure(const call *self)
{
    PyObject *errors = PyImport_ImportModule("billiard.errors");
    PyObject *exception = errors == NULL
                              ? NULL
                              : PyObject_CallMethod(errors, "from_status", "iN", (int)self->status,
                                                    text_of(self->error.message));
    if (exception != NULL) {
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    }
    Py_XDECREF(exception);
    Py_XDECREF(errors);
}

PyObject *end_call(call *self, PyObject *result)
{
    while (self->array_count > 0) {
        PyBuffer_Release(&self->arrays[--self->array_count]);
    }
    Py_XDECREF(self->kept);
    if (!self->failed && self->status == BILLIARD_OK) {
        return result;
    }
    Py_XDECREF(result);
    if (!PyErr_Occurred()) {
        raise_failure(self);
    }
    return NULL;
}

bool release_interpreter(call *self)
{
    if (self->failed || self->status != BILLIARD_OK) {
        return false;
    }
    self->last_report = now();
    self->outer = running;
    running = self;
    self->idle = PyEval_SaveThread();
    return true;
}

void regain_interpreter(call *self)
{
    PyEval_RestoreThread(self->idle);
    running = self->outer;
}

int report_progress(void *unused, billiard_stage stage, double fraction)
{
    (void)unused;
    call *self = running;
    if (self == NULL || self->failed || now() - self->last_report < REPORT_SECONDS) {
        return self != NULL && self->failed;
    }
    PyEval_RestoreThread(self->idle);
    self->failed = PyErr_CheckSignals() != 0;
    if (!self->failed && self->reporter != NULL && self->reporter != Py_None) {
        PyObject *result = PyObject_CallFunction(self->reporter, "id", (int)stage, fraction);
        self->failed = result == NULL;
        Py_XDECREF(result);
    }
    self->idle = PyEval_SaveThread();
    self->last_report = now();
    return self->failed;
}

bool forgive(call *self, billiard_status status)
{
    bool came = self->status == status;
    self->status = came ? BILLIARD_OK : self->status;
    return came;
}

PyObject *keep(call *self, PyObject *object)
{
    if (object != NULL && self->kept == NULL) {
        self->kept = PyList_New(0);
    }
    self->failed |= object == NULL || self->kept == NULL || PyList_Append(self->kept, object) != 0;
    Py_XDECREF(object);
    return self->failed ? NULL : object;
}

PyObject *text_of(const char *name)
{
    return PyUnicode_DecodeUTF8(name, (Py_ssize_t)strlen(name), "replace");
}

static void free_body(PyObject *capsule)
{
    billiard_body_free(PyCapsule_GetPointer(capsule, "billiard_body"));
}

PyObject *end_with_body(call *self, billiard_body *body)
{
    PyObject *capsule = body != NULL ? PyCapsule_New(body, "billiard_body", free_body) : NULL;
    if (capsule == NULL) {
        billiard_body_free(body);
    }
    return end_call(self, capsule);
}

int to_body(PyObject *capsule, void *body)
{
    return (*(billiard_body **)body = PyCapsule_GetPointer(capsule, "billiard_body")) != NULL;
}
