/* Saved objects are sequences of little-endian 64-bit words. One description of a layout serves to
 * measure it, to write it and to read it. */
#ifndef BL_CHECKPOINT_ARCHIVE_H
#define BL_CHECKPOINT_ARCHIVE_H

#include "core/error.h"
#include "kernel/matrix.h"
#include <stdint.h>

typedef struct bl_archive {
    bl_pool *pool;               /* Where arrays are read into; NULL when writing. */
    const unsigned char *source; /* When reading. */
    unsigned char *target;       /* When writing; NULL when only measuring. */
    size_t at, size;             /* In bytes. */
    bool damaged;                /* Something read was out of its range; later reads do nothing. */
} bl_archive;

static inline bool bl_archive_is_good(const bl_archive *archive)
{
    return !archive->damaged && (archive->pool == NULL || !archive->pool->failed);
}

void bl_archive_word(bl_archive *archive, uint64_t *word);
void bl_archive_count(bl_archive *archive, size_t *count, size_t least, size_t most);
void bl_archive_flag(bl_archive *archive, bool *flag);

/* An array that exists already. Every number must be finite, or with `lower_bounds` -INFINITY. */
void bl_archive_numbers(bl_archive *archive, double *values, size_t count, bool lower_bounds);

/* These allocate when reading. */
void bl_archive_vector(bl_archive *archive, double **values, size_t count);
void bl_archive_matrix(bl_archive *archive, bl_matrix *matrix, size_t rows, size_t columns);

typedef void (*bl_layout_fn)(bl_archive *archive, void *object);

/* Wraps an object between a header, of `kind`, the version and the size, and a checksum. */
billiard_status bl_archive_save(const char kind[8], bl_layout_fn layout, void *object,
                                void **buffer, size_t *size, billiard_error *error);

/* Checks that wrapping, and leaves the archive at the object's start with no pool yet. */
billiard_status bl_archive_open(const char kind[8], const void *buffer, size_t size,
                                bl_archive *archive, billiard_error *error);

/* Fails unless all of the object was read, and read well. */
billiard_status bl_archive_close(const bl_archive *archive, billiard_error *error);

#endif
