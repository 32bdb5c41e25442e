#include "core/staged_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* As many as the kernel follows. */
#define MOST_LINKS 40

/* Where the last name in a path starts. */
static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash == NULL ? 0 : (size_t)(slash + 1 - path);
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static int follow_links(char *target, const char *path)
{
    char link[PATH_MAX];
    target[0] = '\0';
    for (int i = 0; i < MOST_LINKS; i++) {
        size_t kept = path[0] == '/' ? 0 : folder_length(target);
        if ((size_t)snprintf(target + kept, PATH_MAX - kept, "%s", path) >= PATH_MAX - kept) {
            return ENAMETOOLONG;
        }
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) {
            return errno == EINVAL || (errno == ENOENT && target[0] != '\0') ? 0 : errno;
        }
        link[length] = '\0';
        path = link;
    }
    return ELOOP;
}

/* A very long name loses its end to the suffix, at the start of a UTF-8 character. */
static int name_part(bl_staged_file *file)
{
    size_t length = strlen(file->target);
    size_t most = folder_length(file->target) + NAME_MAX - strlen(BL_STAGED_SUFFIX);
    if (length > most + strlen(BL_STAGED_SUFFIX)) {
        return ENAMETOOLONG;
    }
    while (length > most || (length > 0 && (file->target[length] & 0xC0) == 0x80)) {
        length--;
    }
    int needed = snprintf(file->part, PATH_MAX, "%.*s" BL_STAGED_SUFFIX, (int)length, file->target);
    return needed < PATH_MAX ? 0 : ENAMETOOLONG;
}

/* Fails with ESTALE if the lock's last holder has renamed or removed the part meanwhile. */
static int lock_part(const bl_staged_file *file, bool wait)
{
    /* Any other failure means a file system without locks, where one must do without. */
    if (flock(file->descriptor, wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0 &&
        (errno == EWOULDBLOCK || errno == EINTR)) {
        return errno == EINTR ? ESTALE : EBUSY;
    }
    struct stat held, named;
    if (fstat(file->descriptor, &held) != 0 || lstat(file->part, &named) != 0) {
        return errno == ENOENT ? ESTALE : errno;
    }
    if (held.st_dev != named.st_dev || held.st_ino != named.st_ino) {
        return ESTALE;
    }
    return S_ISREG(held.st_mode) ? 0 : EEXIST;
}

int bl_staged_open(bl_staged_file *file, const char *path, bool wait)
{
    file->descriptor = -1;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        return S_ISDIR(old.st_mode) ? EISDIR : EINVAL;
    }
    if (exists && access(path, W_OK) != 0) {
        return errno;
    }
    int cause = follow_links(file->target, path);
    cause = cause != 0 ? cause : name_part(file);
    mode_t mode = exists ? (old.st_mode & 0777) : 0666;
    while (cause == 0 && file->descriptor < 0) {
        file->descriptor = open(file->part, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, mode);
        if (file->descriptor < 0) {
            return errno;
        }
        cause = lock_part(file, wait);
        if (cause != 0) {
            close(file->descriptor);
            file->descriptor = -1;
            cause = cause == ESTALE ? 0 : cause;
        }
    }
    if (cause == 0 && exists) {
        (void)fchmod(file->descriptor, mode); /* Some file systems have no modes. */
    }
    return cause;
}

int bl_write_all(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

/* So that the new name outlasts a power cut too. The file is whole under either name, and not every
 * folder can be opened or synced, so a failure is not reported. */
static void sync_folder(const char *path)
{
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)folder_length(path), path);
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        close(descriptor);
    }
}

int bl_staged_publish(bl_staged_file *file)
{
    if (fsync(file->descriptor) != 0 || rename(file->part, file->target) != 0) {
        return errno;
    }
    close(file->descriptor);
    file->descriptor = -1;
    sync_folder(file->target);
    return 0;
}

void bl_staged_discard(bl_staged_file *file)
{
    unlink(file->part);
    close(file->descriptor);
    file->descriptor = -1;
}
