#include "sbml_library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* ISO C has no cast from dlsym()'s result to a function's pointer. */
static bool find(void *handle, const char *name, void *pointer)
{
    void *address = dlsym(handle, name);
    memcpy(pointer, (const void *)&address, sizeof address);
    return address != NULL;
}

/* C cannot catch the exception that libSBML would throw, so the command would abort. */
static void end_for_lack_of_memory(void) { _Exit((int)NO_MEMORY()); }

outcome load_sbml_library(const char *path, sbml_library *library)
{
    void *handle = dlopen(SBML_LIBRARY_PATH, RTLD_LAZY | RTLD_LOCAL);
#define SBML_FIND(name) &&find(handle, #name, (void *)&library->name)
    if (!(handle != NULL SBML_FUNCTIONS(SBML_FIND))) {
        return FAIL(FAILED, "%s: cannot load libSBML (it is missing, or out of memory): %s", path,
                    dlerror());
    }
    void (*set_new_handler)(void (*)(void));
    if (find(handle, "_ZSt15set_new_handlerPFvvE", (void *)&set_new_handler)) {
        set_new_handler(end_for_lack_of_memory);
    }
    return DONE;
}
