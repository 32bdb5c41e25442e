#include "callbacks.h"

/* `count` numbers, or else `count` points. There are none if `values` is NULL. */
typedef struct {
    const double *values;
    size_t count;
    bool points;
} numbers;

typedef struct {
    const char *method;
    numbers given[2];
    size_t integer;
    numbers wanted[2]; /* The method returns these end to end. */
} question;

static size_t bytes_in(numbers some, size_t variables)
{
    return some.values != NULL ? some.count * (some.points ? variables : 1) * sizeof(double) : 0;
}

static bool take_answer(PyObject *answer, const question *asked, size_t variables)
{
    Py_buffer view;
    if (answer == NULL || PyObject_GetBuffer(answer, &view, PyBUF_SIMPLE) != 0) {
        return false;
    }
    size_t first = bytes_in(asked->wanted[0], variables);
    size_t second = bytes_in(asked->wanted[1], variables);
    bool fits = (size_t)view.len == first + second;
    if (!fits) {
        PyErr_Format(PyExc_ValueError, "the callback should give %zu numbers, but gave %zu",
                     (first + second) / sizeof(double), (size_t)view.len / sizeof(double));
    } else {
        memcpy((void *)asked->wanted[0].values, view.buf, first);
        if (asked->wanted[1].values != NULL) {
            memcpy((void *)asked->wanted[1].values, (const char *)view.buf + first, second);
        }
    }
    PyBuffer_Release(&view);
    return fits;
}

/* The points are copied, so the user's function may keep or change them. */
static bool put_question(PyObject *callback, const question *asked)
{
    size_t variables;
    PyObject *number = PyObject_GetAttrString(callback, "variables");
    bool known = number != NULL && to_size(number, &variables);
    Py_XDECREF(number);
    if (!known) {
        return false;
    }
    PyObject *copies[2];
    for (size_t k = 0; k < 2; k++) {
        copies[k] = PyByteArray_FromStringAndSize((const char *)asked->given[k].values,
                                                  (Py_ssize_t)bytes_in(asked->given[k], variables));
    }
    PyObject *answer = PyObject_CallMethod(callback, asked->method, "NNn", copies[0], copies[1],
                                           (Py_ssize_t)asked->integer);
    bool taken = take_answer(answer, asked, variables);
    Py_XDECREF(answer);
    return taken;
}

/* A worker thread cannot raise an exception in the caller's, so the callback holds it. */
static void hold_exception(PyObject *callback)
{
    PyObject *type, *value, *trace;
    PyErr_Fetch(&type, &value, &trace);
    PyErr_NormalizeException(&type, &value, &trace);
    if (trace != NULL) {
        PyException_SetTraceback(value, trace);
    }
    if (PyObject_SetAttrString(callback, "error", value) != 0) {
        PyErr_Clear();
    }
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(trace);
}

static int ask(PyObject *callback, question asked)
{
    PyGILState_STATE state = PyGILState_Ensure();
    /* An exception from a progress report is already on its way. */
    bool ending = PyErr_Occurred() != NULL;
    bool answered = !ending && put_question(callback, &asked);
    if (!answered && !ending) {
        hold_exception(callback);
    }
    PyGILState_Release(state);
    return !answered;
}

int call_function(void *data, const double *x, double *value)
{
    return call_gradient(data, x, value, NULL);
}

int call_batch(void *data, size_t count, const double *x, double *values, double *gradients)
{
    return ask(data, (question){"values",
                                {{x, count, true}},
                                gradients != NULL,
                                {{values, count, false}, {gradients, count, true}}});
}

int call_gradient(void *data, const double *x, double *value, double *gradient)
{
    return call_batch(data, 1, x, value, gradient);
}

int call_contains(void *data, const double *x, bool *inside)
{
    double answer = 0;
    int failed = ask(data, (question){"contains", {{x, 1, true}}, 0, {{&answer, 1, false}}});
    *inside = answer != 0;
    return failed;
}

int call_intersect(void *data, const double *x, const double *v, double *distance, size_t *facet)
{
    double answer[2] = {0};
    int failed =
        ask(data, (question){"intersect", {{x, 1, true}, {v, 1, true}}, 0, {{answer, 2, false}}});
    *distance = answer[0];
    *facet = answer[1] >= 0 && answer[1] < BILLIARD_MAX_ENTRIES ? (size_t)answer[1] : SIZE_MAX;
    return failed;
}

int call_normal(void *data, const double *x, size_t facet, double *normal)
{
    return ask(data, (question){"normal", {{x, 1, true}}, facet, {{normal, 1, true}}});
}
