/* One call from Python into the library. The package's Python side checks shapes and gives names;
 * this side makes sure that no array is shorter than the library will take it to be. */
#ifndef BILLIARD_PYTHON_CALL_H
#define BILLIARD_PYTHON_CALL_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <billiard/billiard.h>

/* More than any call has. */
enum { MOST_ARRAYS = 32 };

/* Once anything has failed, with Python's exception set, the later steps do nothing. */
typedef struct call {
    bool failed;
    billiard_status status;
    billiard_error error;
    size_t array_count;
    Py_buffer arrays[MOST_ARRAYS];
    PyObject *kept;      /* A list of what must live as long as the call, or NULL. */
    PyObject *reporter;  /* Is told of progress, unless it is NULL. */
    double last_report;  /* In seconds. */
    PyThreadState *idle; /* While the library runs. */
    struct call *outer;  /* The one whose callback made this call. */
} call;

void begin_call(call *self);

/* Ends the call, and returns `result`, which it steals, or NULL with the exception. */
PyObject *end_call(call *self, PyObject *result);

/* Declares and begins a call, and parses a tuple of arguments as PyArg_ParseTuple() does. */
#define BEGIN(self, ...)                                                                           \
    call self;                                                                                     \
    begin_call(&(self));                                                                           \
    if (!PyArg_ParseTuple(__VA_ARGS__)) {                                                          \
        return NULL;                                                                               \
    }

/* Runs a function of the library, whose last argument it supplies, without the interpreter's lock.
 * The other arguments are evaluated without the lock too. */
#define RUN(self, function, ...)                                                                   \
    do {                                                                                           \
        if (release_interpreter(self)) {                                                           \
            (self)->status = function(__VA_ARGS__, &(self)->error);                                \
            regain_interpreter(self);                                                              \
        }                                                                                          \
    } while (0)
bool release_interpreter(call *self);
void regain_interpreter(call *self);

/* Lets Python handle signals, and passes progress on to the reporter of the thread's call. */
int report_progress(void *unused, billiard_stage stage, double fraction);

/* Whether the library returned `status`, which then no longer counts as a failure. */
bool forgive(call *self, billiard_status status);

/* The memory of a contiguous array of `count` items of `size` bytes; NULL for None. */
void *array_of(call *self, PyObject *array, size_t count, size_t size, bool writable);
#define DOUBLES(self, array, count)                                                                \
    ((const double *)array_of(self, array, count, sizeof(double), false))
#define SIZES(self, array, count)                                                                  \
    ((const size_t *)array_of(self, array, count, sizeof(size_t), false))
#define OUTPUT(self, type, array, count) ((type *)array_of(self, array, count, sizeof(type), true))

/* Makes the call own a new reference, and fails if that is NULL. */
PyObject *keep(call *self, PyObject *object);

/* `count` strings from a tuple of bytes or None; NULL for None. */
const char *const *strings_of(call *self, PyObject *tuple, size_t count);

/* From None or the tuple (rows, values, starts, columns). */
billiard_matrix matrix_of(call *self, PyObject *matrix, size_t variables);

/* From the tuple that polytopes.py makes. The polytope points to `objective`. */
billiard_polytope polytope_of(call *self, PyObject *tuple, billiard_objective *objective);

/* From the tuple that options.py makes. The options point to `density`. */
billiard_options options_of(call *self, PyObject *tuple, size_t variables,
                            billiard_density *density);

/* For the format "O&": a size_t, a uint64_t, and a body from its capsule. */
int to_size(PyObject *number, void *size);
int to_word(PyObject *number, void *word);
int to_body(PyObject *capsule, void *body);

/* Ends a call that made a body. */
PyObject *end_with_body(call *self, billiard_body *body);

/* A name from the library, whose bytes need not be UTF-8. */
PyObject *text_of(const char *name);

extern PyMethodDef constructor_functions[], body_functions[], ray_functions[], sampler_functions[],
    measure_functions[], gaussian_functions[];

#define FUNCTION(name)                                                                             \
    {                                                                                              \
#name, name, METH_VARARGS, NULL                                                            \
    }

#endif
