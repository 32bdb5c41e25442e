/* Where an output goes. A regular file is staged, so that it appears whole or not at all; devices
 * and pipes are written directly. A name that ends in .gz gets gzip. */
#ifndef CLI_OUTPUTS_DESTINATION_H
#define CLI_OUTPUTS_DESTINATION_H

#include "core/staged_file.h"
#include "gzip.h"
#include "print.h"

/* The bytes at the start of a file that may be written again at the end. */
enum { REWRITABLE_HEADER = 128 };

typedef struct {
    FILE *stream;     /* NULL unless it is open. */
    const char *name; /* For messages. */
    int error;        /* The errno of the first write that failed. */
    int descriptor;
    bool staged, kept; /* A part is kept if a checkpoint may need it. */
    bl_staged_file file;
    gzip_stream *gzip;
    uint64_t size; /* The bytes written to the descriptor. */
} destination;

bool has_extension(const char *path, const char *extension);

/* bl_staged_open(), with a few seconds of patience: a process that was just killed still holds its
 * locks while the system takes it down. */
int open_staged_soon(bl_staged_file *file, const char *path);

/* "-" is standard output. If `resuming`, what an earlier run left in the part stays there. */
outcome open_destination(destination *out, const char *path, bool resuming);

/* Fails, with a message, if any write has. */
outcome check_destination(const destination *out);

/* Drops whatever the part held. */
void empty_destination(destination *out);

/* Replaces the first REWRITABLE_HEADER bytes. */
void rewrite_header(destination *out, const char *header);

/* Saving puts all that was written on the disk. Restoring cuts the file back to that, from the part
 * or from the finished file, and fails if neither holds it. */
outcome transfer_destination(destination *out, archive *saved);

/* Completes the file and gives it its name. */
outcome publish_destination(destination *out);

/* Closes it, if it is open, and removes an unpublished part unless that is kept. */
void close_destination(destination *out);

#endif
