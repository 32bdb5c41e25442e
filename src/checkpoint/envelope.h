/* What every format has around its contents: a kind, the format's number, the size and a checksum.
 */
#ifndef BL_CHECKPOINT_ENVELOPE_H
#define BL_CHECKPOINT_ENVELOPE_H

#include "core/archive.h"

typedef void (*bl_write_fn)(bl_writer *writer, const void *object);

/* `kind` has eight letters. The buffer comes from malloc(). */
billiard_status bl_envelope_save(const char *kind, uint64_t format, bl_write_fn write,
                                 const void *object, void **buffer, size_t *size,
                                 billiard_error *error);

/* Checks the envelope, and gives a reader of its contents. */
billiard_status bl_envelope_open(const char *kind, const void *buffer, size_t size,
                                 uint64_t *format, bl_reader *reader, billiard_error *error);

#endif
