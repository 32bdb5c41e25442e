#include "destination.h"

#include "allocate.h"
#include "signals.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Draws are random, so the last TAIL bytes before a checkpoint tell one run's file from another's.
 */
enum { TAIL = 4096, COPY_ROOM = 1 << 20, PATIENCE_MILLISECONDS = 500 };
enum { LOCK_TRIES = 100, LOCK_PAUSE_MILLISECONDS = 50 };

bool has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), wanted = strlen(extension);
    return length >= wanted && strcasecmp(path + length - wanted, extension) == 0;
}

static void note_failure(destination *out, bool failed)
{
    out->error = failed && out->error == 0 ? errno : out->error;
}

/* After a signal, a pipe whose reader has stalled is given up. */
static ssize_t write_some(const destination *out, const char *bytes, size_t size)
{
    if (interrupted() && !out->staged) {
        struct pollfd writable = {.fd = out->descriptor, .events = POLLOUT};
        if (poll(&writable, 1, PATIENCE_MILLISECONDS) == 0) {
            errno = ECANCELED;
            return -1;
        }
        size = size < PIPE_BUF ? size : PIPE_BUF;
    }
    return write(out->descriptor, bytes, size);
}

static void write_bytes(void *data, const void *bytes, size_t size)
{
    destination *out = data;
    for (size_t done = 0; done < size && out->error == 0;) {
        ssize_t written = write_some(out, (const char *)bytes + done, size - done);
        note_failure(out, written < 0 && errno != EINTR);
        done += written > 0 ? (size_t)written : 0;
    }
    out->size += size;
}

static ssize_t write_stream(void *data, const char *bytes, size_t size)
{
    destination *out = data;
    if (out->gzip != NULL) {
        write_gzip(out->gzip, bytes, size);
    } else {
        write_bytes(out, bytes, size);
    }
    return (ssize_t)size;
}

int open_staged_soon(bl_staged_file *file, const char *path)
{
    int cause = bl_staged_open(file, path, false);
    for (int i = 0; cause == EBUSY && i < LOCK_TRIES; i++) {
        (void)poll(NULL, 0, LOCK_PAUSE_MILLISECONDS);
        cause = bl_staged_open(file, path, false);
    }
    return cause;
}

static void open_descriptor(destination *out, const char *path)
{
    struct stat present, standard;
    bool exists = stat(path, &present) == 0;
    if (strcmp(path, "-") == 0 ||
        (exists && fstat(STDOUT_FILENO, &standard) == 0 && present.st_dev == standard.st_dev &&
         present.st_ino == standard.st_ino)) {
        out->name = "standard output";
        out->descriptor = dup(STDOUT_FILENO);
    } else if (exists && !S_ISREG(present.st_mode)) {
        out->descriptor = open(path, O_WRONLY);
    } else {
        out->error = open_staged_soon(&out->file, path);
        out->descriptor = out->file.descriptor;
        out->staged = out->error == 0;
    }
    note_failure(out, out->descriptor < 0);
}

outcome open_destination(destination *out, const char *path, bool resuming)
{
    *out = (destination){.name = path};
    open_descriptor(out, path);
    TRY(check_destination(out));
    out->kept = out->staged && resuming && lseek(out->descriptor, 0, SEEK_END) > 0;
    if (out->staged && !out->kept) {
        mark_unfinished(out->file.part, true);
        empty_destination(out);
    }
    out->gzip = has_extension(path, ".gz") ? new_gzip(write_bytes, out) : NULL;
    out->stream = fopencookie(out, "w", (cookie_io_functions_t){.write = write_stream});
    if (out->stream == NULL) {
        remove_unfinished_files();
        return NO_MEMORY();
    }
    return check_destination(out);
}

outcome check_destination(const destination *out)
{
    if (out->error == 0) {
        return DONE;
    }
    return FAIL(FAILED, "cannot write %s: %s", out->name,
                out->error == EBUSY ? "another process is writing it" : strerror(out->error));
}

static void cut_back(destination *out, uint64_t size)
{
    note_failure(out, ftruncate(out->descriptor, (off_t)size) != 0 ||
                          lseek(out->descriptor, (off_t)size, SEEK_SET) < 0);
    out->size = size;
}

void empty_destination(destination *out)
{
    if (out->staged) {
        cut_back(out, 0);
    }
}

void rewrite_header(destination *out, const char *header)
{
    fflush(out->stream);
    note_failure(out, pwrite(out->descriptor, header, REWRITABLE_HEADER, 0) != REWRITABLE_HEADER);
}

/* The checksum of the bytes just before `size`, or UINT64_MAX if the file is shorter. */
static uint64_t tail_checksum(int descriptor, uint64_t size)
{
    unsigned char tail[TAIL];
    uint64_t body = size > REWRITABLE_HEADER ? size - REWRITABLE_HEADER : 0;
    size_t length = body < TAIL ? (size_t)body : TAIL;
    struct stat about;
    bool whole = fstat(descriptor, &about) == 0 && (uint64_t)about.st_size >= size &&
                 pread(descriptor, tail, length, (off_t)(size - length)) == (ssize_t)length;
    return whole ? crc32_z(0, tail, length) : UINT64_MAX;
}

/* A run that had finished goes on in a copy of its file, which stays whole meanwhile. */
static bool copy_finished_file(destination *out, uint64_t size, uint64_t tail)
{
    int finished = open(out->file.target, O_RDONLY);
    if (finished < 0) {
        return false;
    }
    bool found = tail_checksum(finished, size) == tail;
    if (found) {
        char *room = NEW(char, COPY_ROOM);
        for (cut_back(out, 0); out->size < size && out->error == 0;) {
            uint64_t left = size - out->size;
            errno = EIO;
            ssize_t got = read(finished, room, left < COPY_ROOM ? (size_t)left : COPY_ROOM);
            note_failure(out, got <= 0);
            write_bytes(out, room, got > 0 ? (size_t)got : 0);
        }
    }
    close(finished);
    return found;
}

outcome transfer_destination(destination *out, archive *saved)
{
    fflush(out->stream);
    note_failure(out, !saved->restoring && fsync(out->descriptor) != 0);
    uint64_t size = out->size, tail = tail_checksum(out->descriptor, size);
    TRANSFER(saved, size);
    TRANSFER(saved, tail);
    if (out->gzip != NULL) {
        transfer_gzip(out->gzip, saved);
    }
    if (saved->restoring) {
        if (tail_checksum(out->descriptor, size) != tail && !copy_finished_file(out, size, tail)) {
            return FAIL(FAILED,
                        "neither %s nor %s holds the draws that the checkpoint goes on from; put "
                        "them back, or remove the checkpoint to start again",
                        out->file.part, out->name);
        }
        cut_back(out, size);
    }
    TRY(check_destination(out));
    out->kept = true;
    mark_unfinished(out->file.part, false);
    return DONE;
}

outcome publish_destination(destination *out)
{
    fflush(out->stream);
    if (out->gzip != NULL) {
        end_gzip(out->gzip);
    }
    if (out->staged && out->error == 0) {
        out->error = bl_staged_publish(&out->file);
        out->descriptor = out->file.descriptor;
    }
    return check_destination(out);
}

void close_destination(destination *out)
{
    if (out->stream == NULL) {
        return;
    }
    out->error = ECANCELED; /* What is still in the stream's buffer is dropped. */
    fclose(out->stream);
    out->stream = NULL;
    mark_unfinished(out->file.part, false);
    if (out->descriptor >= 0 && out->staged && !out->kept) {
        bl_staged_discard(&out->file);
    } else if (out->descriptor >= 0) {
        close(out->descriptor);
    }
}
