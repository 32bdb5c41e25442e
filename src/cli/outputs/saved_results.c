#include "saved_results.h"

#include "core/staged_file.h"
#include <errno.h>
#include <string.h>
#include <zlib.h>

/* Passes over the next bytes of an archive that is being restored; NULL if there are too few. */
static const char *take(archive *saved, uint64_t size)
{
    if (saved->error != 0 || size > (uint64_t)(saved->end - saved->next)) {
        saved->error = EINVAL;
        return NULL;
    }
    saved->next += size;
    return saved->next - size;
}

void transfer(archive *saved, void *bytes, size_t size)
{
    if (saved->restoring) {
        const char *source = take(saved, size);
        if (source != NULL) {
            memcpy(bytes, source, size);
        }
    } else if (saved->error == 0 && size > 0) {
        saved->error = bl_write_all(saved->descriptor, bytes, size);
        saved->checksum = crc32_z(saved->checksum, bytes, size);
    }
}

void transfer_counted(archive *saved, const char **bytes, uint64_t *size)
{
    TRANSFER(saved, *size);
    if (saved->restoring) {
        *bytes = take(saved, *size);
    } else {
        transfer(saved, (void *)*bytes, *size);
    }
}
