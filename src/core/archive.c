#include "core/archive.h"

#include <math.h>
#include <string.h>

#define WORD sizeof(uint64_t)

void bl_put_word(bl_writer *writer, uint64_t word)
{
    if (writer->bytes != NULL) {
        unsigned char bytes[WORD];
        for (size_t i = 0; i < WORD; i++) {
            bytes[i] = (unsigned char)(word >> 8 * i);
        }
        memcpy(writer->bytes + writer->at, bytes, WORD);
    }
    writer->at += WORD;
}

void bl_put_number(bl_writer *writer, double number)
{
    uint64_t word;
    memcpy(&word, &number, WORD);
    bl_put_word(writer, word);
}

void bl_put_numbers(bl_writer *writer, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bl_put_number(writer, numbers[i]);
    }
}

void bl_put_indices(bl_writer *writer, const size_t *indices, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bl_put_word(writer, indices[i] + 1);
    }
}

size_t bl_begin_section(bl_writer *writer, const char *tag)
{
    if (writer->bytes != NULL) {
        memset(writer->bytes + writer->at, 0, BL_TAG_BYTES);
        memcpy(writer->bytes + writer->at, tag, strnlen(tag, BL_TAG_BYTES - 1));
    }
    writer->at += BL_TAG_BYTES + WORD;
    return writer->at;
}

void bl_end_section(bl_writer *writer, size_t start)
{
    bl_put_word(&(bl_writer){writer->bytes, start - WORD}, writer->at - start);
}

bool bl_reader_require(bl_reader *reader, bool condition)
{
    if (!condition && reader->status == BILLIARD_OK) {
        reader->status = BILLIARD_ERROR_FORMAT;
    }
    return reader->status == BILLIARD_OK;
}

bool bl_reader_check_pool(bl_reader *reader, const bl_pool *pool)
{
    if (pool->failed && reader->status == BILLIARD_OK) {
        reader->status = BILLIARD_ERROR_MEMORY;
    }
    return reader->status == BILLIARD_OK;
}

bool bl_reader_has(bl_reader *reader, size_t rows, size_t columns)
{
    return bl_reader_require(reader,
                             columns == 0 || rows <= (reader->end - reader->at) / WORD / columns);
}

billiard_status bl_reader_status(const bl_reader *reader, billiard_error *error)
{
    if (reader->status == BILLIARD_ERROR_FORMAT) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the saved data is damaged: a value near byte %zu is impossible",
                       reader->at);
    }
    return reader->status == BILLIARD_OK ? BILLIARD_OK : BL_NO_MEMORY(error);
}

uint64_t bl_get_word(bl_reader *reader)
{
    uint64_t word = 0;
    if (bl_reader_has(reader, 1, 1)) {
        for (size_t i = 0; i < WORD; i++) {
            word |= (uint64_t)reader->bytes[reader->at + i] << 8 * i;
        }
        reader->at += WORD;
    }
    return word;
}

size_t bl_get_count(bl_reader *reader, size_t least, size_t most)
{
    uint64_t word = bl_get_word(reader);
    return bl_reader_require(reader, word >= least && word <= most) ? (size_t)word : 0;
}

bool bl_get_flag(bl_reader *reader) { return bl_get_count(reader, 0, 1) == 1; }

void bl_get_bounds(bl_reader *reader, double *bounds, size_t count, double infinity)
{
    for (size_t i = 0; i < count && reader->status == BILLIARD_OK; i++) {
        uint64_t word = bl_get_word(reader);
        double number;
        memcpy(&number, &word, WORD);
        bounds[i] = bl_reader_require(reader, isfinite(number) || number == infinity) ? number : 0;
    }
}

void bl_get_numbers(bl_reader *reader, double *numbers, size_t count)
{
    bl_get_bounds(reader, numbers, count, 0);
}

double bl_get_number(bl_reader *reader)
{
    double number = 0;
    bl_get_numbers(reader, &number, 1);
    return number;
}

double *bl_get_vector(bl_reader *reader, bl_pool *pool, size_t count)
{
    double *numbers = bl_reader_has(reader, count, 1) ? BL_NEW(pool, double, count) : NULL;
    if (bl_reader_check_pool(reader, pool) && numbers != NULL) {
        bl_get_numbers(reader, numbers, count);
    }
    return numbers;
}

void bl_get_indices(bl_reader *reader, size_t *indices, size_t count, size_t limit)
{
    for (size_t i = 0; i < count && reader->status == BILLIARD_OK; i++) {
        indices[i] = bl_get_count(reader, 0, limit) - 1;
    }
}

bool bl_next_section_is(const bl_reader *reader, const char *tag)
{
    return reader->status == BILLIARD_OK && reader->end - reader->at >= BL_TAG_BYTES &&
           strncmp((const char *)reader->bytes + reader->at, tag, BL_TAG_BYTES) == 0;
}

size_t bl_enter_section(bl_reader *reader, const char *tag)
{
    size_t outer_end = reader->end;
    if (bl_reader_require(reader, bl_next_section_is(reader, tag))) {
        reader->at += BL_TAG_BYTES;
        uint64_t size = bl_get_word(reader);
        if (bl_reader_require(reader, size <= reader->end - reader->at)) {
            reader->end = reader->at + (size_t)size;
        }
    }
    return outer_end;
}

void bl_leave_section(bl_reader *reader, size_t outer_end)
{
    bl_reader_require(reader, reader->at == reader->end);
    reader->end = outer_end;
}
