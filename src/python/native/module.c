/* The extension module billiard._native, which only the package itself calls. */
#include "call.h"

/* Every walk's number is below this. */
enum { WALK_NUMBERS = 64 };

static PyObject *walk_numbers(void)
{
    PyObject *numbers = PyDict_New();
    for (long walk = 1; numbers != NULL && walk < WALK_NUMBERS; walk++) {
        const char *name = billiard_walk_name((billiard_walk)walk);
        PyObject *number = PyLong_FromLong(walk);
        if (number == NULL || (name != NULL && PyDict_SetItemString(numbers, name, number) != 0)) {
            Py_CLEAR(numbers);
        }
        Py_XDECREF(number);
    }
    return numbers;
}

static bool fill_module(PyObject *module)
{
    PyMethodDef *const groups[] = {constructor_functions, body_functions,    ray_functions,
                                   sampler_functions,     measure_functions, gaussian_functions};
    for (size_t i = 0; i < sizeof groups / sizeof(PyMethodDef *); i++) {
        if (PyModule_AddFunctions(module, groups[i]) != 0) {
            return false;
        }
    }
    PyObject *walks = walk_numbers();
    bool added = PyModule_AddObjectRef(module, "WALKS", walks) == 0;
    Py_XDECREF(walks);
    return added && PyModule_AddStringConstant(module, "VERSION", billiard_version()) == 0;
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "billiard._native"};
    PyObject *module = PyModule_Create(&definition);
    if (module != NULL && !fill_module(module)) {
        Py_CLEAR(module);
    }
    return module;
}
