/* Memory that lasts until the command ends. If there is none, the command ends with a message. */
#ifndef CLI_ALLOCATE_H
#define CLI_ALLOCATE_H

#include <stddef.h>

/* Zeroed, and never NULL. Call it only on the main thread. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
#define NEW(type, count) ((type *)allocate(count, sizeof(type)))

/* A new string, as printf() would print it. */
__attribute__((format(printf, 1, 2), returns_nonnull)) char *new_text(const char *format, ...);

void free_allocations(void);

#endif
