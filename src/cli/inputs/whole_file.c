#include "whole_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { FIRST_ROOM = 1 << 16, MOST_BYTES = 1 << 30 };

static outcome read_chunks(const char *path, gzFile file, char **text)
{
    size_t length = 0;
    for (size_t room = FIRST_ROOM; room <= MOST_BYTES; room *= 2) {
        char *grown = realloc(*text, room + 1);
        if (grown == NULL) {
            return NO_MEMORY();
        }
        *text = grown;
        int got = gzread(file, grown + length, (unsigned)(room - length)), state;
        (void)gzerror(file, &state);
        if (got < 0 || state != Z_OK) {
            return FAIL(FAILED, "cannot read %s: %s", path,
                        state == Z_ERRNO       ? strerror(errno)
                        : state == Z_MEM_ERROR ? "out of memory"
                                               : "the gzip data are damaged or cut short");
        }
        length += (size_t)got;
        grown[length] = '\0';
        if (strlen(grown) < length) {
            return FAIL(FAILED, "%s is %s: save it as UTF-8 text, such as CSV", path,
                        strncmp(grown, "PK", 2) == 0 ? "a workbook or an archive"
                                                     : "UTF-16 or no text at all");
        }
        if (length < room) {
            size_t mark = strncmp(grown, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
            memmove(grown, grown + mark, length + 1 - mark);
            return DONE;
        }
    }
    return FAIL(FAILED, "%s is past the limit of 1 GiB of text", path);
}

outcome read_whole_file(const char *path, char **text)
{
    *text = NULL;
    gzFile file = gzopen(path, "rbe");
    if (file == NULL) {
        return FAIL(FAILED, "cannot read %s: %s", path, strerror(errno));
    }
    outcome result = read_chunks(path, file, text);
    (void)gzclose(file);
    return result;
}
