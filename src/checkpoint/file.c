/* Checkpoints in files. */
#include <billiard/sampler.h>

#include "core/error.h"
#include "core/pool.h"
#include "core/staged_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static billiard_status fail_on(const char *action, const char *path, int cause,
                               billiard_error *error)
{
    return BL_FAIL(error, cause == ENOMEM ? BILLIARD_ERROR_MEMORY : BILLIARD_ERROR_SYSTEM,
                   "cannot %s %s: %s", action, path, bl_explain_errno(cause).text);
}

/* Returns 0 or an errno. The old file stands until the new one is whole and on the disk. */
static int replace(const char *path, const void *bytes, size_t size)
{
    bl_staged_file file;
    int cause = bl_staged_open(&file, path, true);
    if (cause != 0) {
        return cause;
    }
    cause = ftruncate(file.descriptor, 0) == 0 ? bl_write_all(file.descriptor, bytes, size) : errno;
    cause = cause != 0 ? cause : bl_staged_publish(&file);
    if (cause != 0) {
        bl_staged_discard(&file);
    }
    return cause;
}

billiard_status billiard_sampler_save_file(const billiard_sampler *sampler, const char *path,
                                           billiard_error *error)
{
    BL_GIVEN(path, error);
    void *buffer;
    size_t size;
    BL_TRY(billiard_sampler_save(sampler, &buffer, &size, error));
    int cause = replace(path, buffer, size);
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
