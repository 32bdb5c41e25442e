#include "checkpoint/archive.h"

#include "core/hash.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_VERSION 1
#define WORD sizeof(uint64_t)
#define HEADER (3 * WORD)

static bool can_read(bl_archive *archive, size_t words)
{
    archive->damaged = !bl_archive_is_good(archive) ? archive->damaged
                                                    : words > (archive->size - archive->at) / WORD;
    return bl_archive_is_good(archive);
}

void bl_archive_word(bl_archive *archive, uint64_t *word)
{
    if (archive->source != NULL) {
        if (!can_read(archive, 1)) {
            return;
        }
        memcpy(word, archive->source + archive->at, WORD);
        *word = le64toh(*word);
    } else if (archive->target != NULL) {
        uint64_t stored = htole64(*word);
        memcpy(archive->target + archive->at, &stored, WORD);
    }
    archive->at += WORD;
}

void bl_archive_count(bl_archive *archive, size_t *count, size_t least, size_t most)
{
    uint64_t word = *count;
    bl_archive_word(archive, &word);
    if (archive->source != NULL && bl_archive_is_good(archive)) {
        archive->damaged = word < least || word > most;
        *count = archive->damaged ? 0 : (size_t)word;
    }
}

void bl_archive_flag(bl_archive *archive, bool *flag)
{
    size_t count = *flag;
    bl_archive_count(archive, &count, 0, 1);
    if (archive->source != NULL) {
        *flag = count == 1;
    }
}

void bl_archive_numbers(bl_archive *archive, double *values, size_t count, bool lower_bounds)
{
    for (size_t i = 0; i < count && bl_archive_is_good(archive); i++) {
        uint64_t word;
        memcpy(&word, values + i, WORD);
        bl_archive_word(archive, &word);
        if (archive->source != NULL) {
            memcpy(values + i, &word, WORD);
            archive->damaged |= !isfinite(values[i]) && !(lower_bounds && values[i] == -INFINITY);
        }
    }
}

void bl_archive_vector(bl_archive *archive, double **values, size_t count)
{
    if (archive->source != NULL && can_read(archive, count)) {
        *values = BL_NEW(archive->pool, double, count);
    }
    bl_archive_numbers(archive, *values, count, false);
}

void bl_archive_matrix(bl_archive *archive, bl_matrix *matrix, size_t rows, size_t columns)
{
    bool diagonal = matrix->diagonal;
    bl_archive_flag(archive, &diagonal);
    archive->damaged |= diagonal && rows != columns;
    size_t stored_rows = diagonal ? 1 : rows;
    if (archive->source != NULL && can_read(archive, stored_rows * columns)) {
        *matrix = diagonal ? bl_matrix_scalar(archive->pool, rows, 0)
                           : bl_matrix_zeros(archive->pool, rows, columns);
    }
    for (size_t i = 0; i < stored_rows && bl_archive_is_good(archive); i++) {
        bl_archive_numbers(archive, bl_row(matrix, i), columns, false);
    }
}

billiard_status bl_archive_save(const char kind[8], bl_layout_fn layout, void *object,
                                void **buffer, size_t *size, billiard_error *error)
{
    bl_archive archive = {.at = HEADER};
    layout(&archive, object);
    uint64_t header[] = {FORMAT_VERSION, archive.at + WORD};
    archive = (bl_archive){.target = malloc(archive.at + WORD), .at = WORD};
    if (archive.target == NULL) {
        return BL_NO_MEMORY(error);
    }
    memcpy(archive.target, kind, WORD);
    bl_archive_word(&archive, &header[0]);
    bl_archive_word(&archive, &header[1]);
    layout(&archive, object);
    uint64_t checksum = bl_hash_bytes(0, archive.target, archive.at);
    bl_archive_word(&archive, &checksum);
    *buffer = archive.target;
    *size = archive.at;
    return BILLIARD_OK;
}

billiard_status bl_archive_open(const char kind[8], const void *buffer, size_t size,
                                bl_archive *archive, billiard_error *error)
{
    BL_GIVEN(buffer, error);
    if (size > PTRDIFF_MAX) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "no buffer has %zu bytes", size);
    }
    if (memcmp(buffer, kind, size < WORD ? size : WORD) != 0) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "this is not what was expected: it does not begin with %.8s", kind);
    }
    uint64_t version = 0;
    uint64_t stated = 0;
    uint64_t checksum = 0;
    *archive = (bl_archive){.source = buffer, .at = size < WORD ? size : WORD, .size = size};
    bl_archive_word(archive, &version);
    bl_archive_word(archive, &stated);
    if (size < HEADER + WORD || stated != size) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT, "the saved data is %s: it has %zu bytes",
                       size < stated || stated == 0 ? "cut short" : "damaged", size);
    }
    archive->at = size - WORD;
    bl_archive_word(archive, &checksum);
    if (checksum != bl_hash_bytes(0, buffer, size - WORD)) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the saved data is damaged: its checksum fails");
    }
    if (version != FORMAT_VERSION) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the data is in format %llu, which needs a later libbilliard",
                       (unsigned long long)version);
    }
    archive->at = HEADER;
    archive->size = size - WORD;
    return BILLIARD_OK;
}

billiard_status bl_archive_close(const bl_archive *archive, billiard_error *error)
{
    if (archive->pool->failed) {
        return BL_NO_MEMORY(error);
    }
    if (archive->damaged || archive->at != archive->size) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the saved data is damaged: a value near byte %zu is impossible",
                       archive->at);
    }
    return BILLIARD_OK;
}
