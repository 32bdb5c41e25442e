/* Checkpoints in files. */
#include <billiard/sampler.h>

#include "core/error.h"
#include "core/pool.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static billiard_status fail_on(const char *action, const char *path, int cause,
                               billiard_error *error)
{
    return BL_FAIL(error, cause == ENOMEM ? BILLIARD_ERROR_MEMORY : BILLIARD_ERROR_SYSTEM,
                   "cannot %s %s: %s", action, path, bl_explain_errno(cause).text);
}

/* Returns 0 or an errno. The old file stands until the new one is whole and on the disk. */
static int replace(const char *path, const char *temporary, const void *bytes, size_t size)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        return S_ISDIR(old.st_mode) ? EISDIR : EINVAL;
    }
    FILE *file = fopen(temporary, "wbxe");
    if (file == NULL) {
        return errno;
    }
    bool written = (!exists || fchmod(fileno(file), old.st_mode & 0777) == 0) &&
                   fwrite(bytes, 1, size, file) == size && fflush(file) == 0 &&
                   fsync(fileno(file)) == 0;
    int cause = written ? 0 : errno;
    if (fclose(file) != 0 && cause == 0) {
        cause = errno;
    }
    if (cause == 0 && rename(temporary, path) != 0) {
        cause = errno;
    }
    if (cause != 0) {
        unlink(temporary);
    }
    return cause;
}

billiard_status billiard_sampler_save_file(const billiard_sampler *sampler, const char *path,
                                           billiard_error *error)
{
    BL_GIVEN(path, error);
    char resolved[4096];
    char temporary[sizeof resolved + 32];
    uint64_t suffix = 0;
    /* A symbolic link keeps pointing to the checkpoint. */
    const char *place = realpath(path, resolved) != NULL ? resolved : path;
    if (strlen(place) >= sizeof resolved || getentropy(&suffix, sizeof suffix) != 0) {
        return fail_on("write", path, errno, error);
    }
    snprintf(temporary, sizeof temporary, "%s.%llx.tmp", place, (unsigned long long)suffix);
    void *buffer;
    size_t size;
    BL_TRY(billiard_sampler_save(sampler, &buffer, &size, error));
    int cause = replace(place, temporary, buffer, size);
    free(buffer);
    return cause == 0 ? BILLIARD_OK : fail_on("write", path, cause, error);
}

billiard_status billiard_sampler_load_file(billiard_sampler **sampler, const billiard_body *body,
                                           const char *path, const billiard_options *options,
                                           billiard_error *error)
{
    BL_GIVEN(sampler, error);
    *sampler = NULL;
    BL_GIVEN(path, error);
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return fail_on("read", path, errno, error);
    }
    struct stat about;
    bl_pool pool = {0};
    size_t size = fstat(fileno(file), &about) == 0 ? (size_t)about.st_size : 0;
    char *buffer = BL_NEW(&pool, char, size);
    size = buffer != NULL ? fread(buffer, 1, size, file) : 0;
    billiard_status status =
        buffer == NULL ? BL_NO_MEMORY(error)
        : ferror(file) ? fail_on("read", path, errno, error)
                       : billiard_sampler_load(sampler, body, buffer, size, options, error);
    fclose(file);
    bl_pool_free(&pool);
    return status;
}
