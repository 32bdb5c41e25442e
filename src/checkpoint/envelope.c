#include "checkpoint/envelope.h"

#include "core/hash.h"

#include <stdlib.h>
#include <string.h>

#define WORD sizeof(uint64_t)
#define HEADER (3 * WORD)

billiard_status bl_envelope_save(const char *kind, uint64_t format, bl_write_fn write,
                                 const void *object, void **buffer, size_t *size,
                                 billiard_error *error)
{
    bl_writer measure = {.at = HEADER};
    write(&measure, object);
    bl_writer writer = {.bytes = malloc(measure.at + WORD), .at = WORD};
    if (writer.bytes == NULL) {
        return BL_NO_MEMORY(error);
    }
    memcpy(writer.bytes, kind, WORD);
    bl_put_word(&writer, format);
    bl_put_word(&writer, measure.at + WORD);
    write(&writer, object);
    bl_put_word(&writer, bl_hash_bytes(0, writer.bytes, writer.at));
    *buffer = writer.bytes;
    *size = writer.at;
    return BILLIARD_OK;
}

billiard_status bl_envelope_open(const char *kind, const void *buffer, size_t size,
                                 uint64_t *format, bl_reader *reader, billiard_error *error)
{
    BL_GIVEN(buffer, error);
    if (size > PTRDIFF_MAX) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "no buffer has %zu bytes", size);
    }
    size_t kind_bytes = size < WORD ? size : WORD;
    if (memcmp(buffer, kind, kind_bytes) != 0) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "this is not what was expected: it does not begin with %s", kind);
    }
    *reader = (bl_reader){.bytes = buffer, .at = kind_bytes, .end = size};
    *format = bl_get_word(reader);
    uint64_t stated = bl_get_word(reader);
    if (size < HEADER + WORD || stated != size) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT, "the saved data is %s: it has %zu bytes",
                       size < stated || stated == 0 ? "cut short" : "damaged", size);
    }
    reader->end = size - WORD;
    bl_reader last = {.bytes = buffer, .at = reader->end, .end = size};
    if (bl_get_word(&last) != bl_hash_bytes(0, buffer, reader->end)) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the saved data is damaged: its checksum fails");
    }
    return BILLIARD_OK;
}
