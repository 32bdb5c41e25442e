#include "allocate.h"

#include "print.h"
#include "signals.h"
#include <stdarg.h>
#include <stdlib.h>

/* Stands before each allocation. */
typedef union header {
    union header *older;
    max_align_t alignment;
} header;

static header *newest;

void *allocate(size_t count, size_t size)
{
    size_t bytes;
    bool fits = !__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX / 2;
    header *block = fits ? calloc(1, sizeof *block + bytes) : NULL;
    if (block == NULL) {
        remove_unfinished_files();
        _Exit(NO_MEMORY());
    }
    block->older = newest;
    newest = block;
    return block + 1;
}

char *new_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = NEW(char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void free_allocations(void)
{
    while (newest != NULL) {
        header *older = newest->older;
        free(newest);
        newest = older;
    }
}
