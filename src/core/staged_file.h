/* Files that appear whole or not at all. One is written under its name with BL_STAGED_SUFFIX added,
 * and renamed once it is on the disk. That name is always the same, so whatever a killed process
 * leaves there is in plain sight, and the next writer takes it over. A lock keeps writers apart.
 *
 * The command compiles this too, so it depends on nothing else in the library. Functions that
 * return an int give 0 or an errno. */
#ifndef BL_CORE_STAGED_FILE_H
#define BL_CORE_STAGED_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#define BL_STAGED_SUFFIX ".billiard-part"

typedef struct bl_staged_file {
    int descriptor;        /* Open for reading and writing, at the start. */
    char target[PATH_MAX]; /* Where the file will go, past any symbolic links. */
    char part[PATH_MAX];   /* Where it is until then. */
} bl_staged_file;

/* Opens and locks the part for `path`, with what an earlier writer left in it. If another writer
 * holds it, this waits, or fails with EBUSY unless `wait` is set. Whatever is at `path` already
 * must be a regular file that may be written, and its permissions are kept. */
int bl_staged_open(bl_staged_file *file, const char *path, bool wait);

/* Writes all of the bytes to any descriptor. */
int bl_write_all(int descriptor, const void *bytes, size_t size);

/* Syncs the part, renames it and closes it. After a failure it is still open, under its old name.
 */
int bl_staged_publish(bl_staged_file *file);

/* Removes the part and closes it. */
void bl_staged_discard(bl_staged_file *file);

#endif
