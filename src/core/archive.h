/* Saved objects are sequences of little-endian 64-bit words, grouped into tagged sections. */
#ifndef BL_CORE_ARCHIVE_H
#define BL_CORE_ARCHIVE_H

#include "core/error.h"
#include "core/pool.h"

/* A tag is shorter than this many bytes, and is padded with zeros. */
#define BL_TAG_BYTES 32

/* An object is written twice: first with no `bytes`, to find its size. */
typedef struct bl_writer {
    unsigned char *bytes;
    size_t at;
} bl_writer;

void bl_put_word(bl_writer *writer, uint64_t word);
void bl_put_number(bl_writer *writer, double number);
void bl_put_numbers(bl_writer *writer, const double *numbers, size_t count);

/* SIZE_MAX, which stands for "none", gives the same word on every machine. */
void bl_put_indices(bl_writer *writer, const size_t *indices, size_t count);

/* Writes a tag and room for a size. Pass the result to bl_end_section(), which fills that in. */
size_t bl_begin_section(bl_writer *writer, const char *tag);
void bl_end_section(bl_writer *writer, size_t start);

/* After the first failure every read gives zeros or NULL, so a run of reads needs one check. */
typedef struct bl_reader {
    const unsigned char *bytes;
    size_t at, end;
    billiard_status status; /* BILLIARD_ERROR_FORMAT for an impossible value, or _MEMORY. */
} bl_reader;

/* Fails the reader unless the condition holds. Returns whether the reader is still good. */
bool bl_reader_require(bl_reader *reader, bool condition);

/* Fails the reader if the pool has failed. Returns whether the reader is still good. */
bool bl_reader_check_pool(bl_reader *reader, const bl_pool *pool);

/* Requires `rows` times `columns` more words. Call it before allocating by a count that was read.
 */
bool bl_reader_has(bl_reader *reader, size_t rows, size_t columns);

/* Describes the reader's failure, if it has one. */
billiard_status bl_reader_status(const bl_reader *reader, billiard_error *error);

uint64_t bl_get_word(bl_reader *reader);
size_t bl_get_count(bl_reader *reader, size_t least, size_t most);
bool bl_get_flag(bl_reader *reader);

/* These require finite numbers. */
double bl_get_number(bl_reader *reader);
void bl_get_numbers(bl_reader *reader, double *numbers, size_t count);
double *bl_get_vector(bl_reader *reader, bl_pool *pool, size_t count);

/* Each number is finite, or equals `infinity`. */
void bl_get_bounds(bl_reader *reader, double *bounds, size_t count, double infinity);

/* Each index is below `limit`, or is SIZE_MAX. */
void bl_get_indices(bl_reader *reader, size_t *indices, size_t count, size_t limit);

/* Whether the next section has this tag. It reads nothing. */
bool bl_next_section_is(const bl_reader *reader, const char *tag);

/* Requires a section with this tag, and confines reading to it. Pass the result to
 * bl_leave_section(), which requires that all of it has been read. */
size_t bl_enter_section(bl_reader *reader, const char *tag);
void bl_leave_section(bl_reader *reader, size_t outer_end);

#endif
