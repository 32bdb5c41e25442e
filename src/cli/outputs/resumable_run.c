/* The file holds a signature, a format number, the recipe, the library's checkpoint, the results
 * and a CRC-32 of all that. Its own numbers are in the machine's byte order. */
#include "resumable_run.h"

#include "allocate.h"
#include "progress_line.h"
#include "signals.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static const char signature[] = "billiard sample\n";
enum { FORMAT = 1 };

/* A save is due after a quarter of the time so far, but within these bounds in seconds, and never
 * so soon that saving takes more than a twentieth of the run. */
#define SHORTEST_WAIT 0.25
#define LONGEST_WAIT 60.0
#define WAIT_FOR_EACH_SECOND_SAVING 20

static const char *describe_files(const request *asked)
{
    const char *path = draws_path(asked);
    const char *draws = path == NULL                  ? "--no-output"
                        : has_extension(path, ".npy") ? "-o FILE.npy"
                        : has_extension(path, ".gz")  ? "-o FILE.csv.gz"
                                                      : "-o FILE.csv";
    return new_text("%s%s%s", draws, is_given(asked, SUMMARY) ? " --summary FILE" : "",
                    is_given(asked, PLOT) ? " --plot FILE.svg" : "");
}

/* In the table's order, so that the order on the command line does not matter. */
static const char *write_recipe(const request *asked)
{
    const char *files = describe_files(asked);
    size_t room = strlen(files) + 1;
    for (option_key key = 0; key < OPTION_COUNT; key++) {
        for (size_t k = 0; k < asked->uses[key].count; k++) {
            room += strlen(option_table[key].name) + strlen(asked->uses[key].texts[k]) + 2;
        }
    }
    char *recipe = NEW(char, room), *end = stpcpy(recipe, files);
    for (option_key key = 0; key < OPTION_COUNT; key++) {
        for (size_t k = 0; !option_table[key].may_change && k < asked->uses[key].count; k++) {
            end += sprintf(end, " %s%s%s", option_table[key].name,
                           option_table[key].value != NULL ? " " : "", asked->uses[key].texts[k]);
        }
    }
    return recipe;
}

/* An empty file, such as mktemp(1) makes, counts as none. */
static outcome read_file(checkpoint *point)
{
    struct stat about;
    if (stat(point->path, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size == 0) {
        return DONE;
    }
    size_t size = (size_t)about.st_size;
    point->bytes = malloc(size);
    if (point->bytes == NULL) {
        return NO_MEMORY();
    }
    FILE *file = fopen(point->path, "rb");
    size = file != NULL ? fread(point->bytes, 1, size, file) : 0;
    outcome result = file == NULL || ferror(file)
                         ? FAIL(FAILED, "cannot read %s: %s", point->path, strerror(errno))
                         : DONE;
    if (file != NULL) {
        fclose(file);
    }
    point->rest = (archive){.restoring = true, .next = point->bytes, .end = point->bytes + size};
    return result;
}

static outcome refuse_damaged(const checkpoint *point)
{
    return FAIL(FAILED, "%s is damaged or cut short; remove it to start again", point->path);
}

static outcome check_contents(checkpoint *point)
{
    archive *rest = &point->rest;
    char start[sizeof signature] = "";
    uint64_t format = 0, checksum = 0, length = 0;
    transfer(rest, start, strlen(signature));
    if (strcmp(start, signature) != 0) {
        return FAIL(FAILED, "%s is not a checkpoint of this command, so it is left alone",
                    point->path);
    }
    TRANSFER(rest, format);
    if (rest->error == 0 && format != FORMAT) {
        return FAIL(FAILED, "%s was saved by another version or kind of machine", point->path);
    }
    if (rest->error != 0 || (size_t)(rest->end - rest->next) < sizeof checksum) {
        return refuse_damaged(point);
    }
    rest->end -= sizeof checksum;
    memcpy(&checksum, rest->end, sizeof checksum);
    const char *recipe = NULL;
    transfer_counted(rest, &recipe, &length);
    if (recipe == NULL ||
        checksum != crc32_z(0, (unsigned char *)point->bytes, (size_t)(rest->end - point->bytes))) {
        return refuse_damaged(point);
    }
    if (length != strlen(point->recipe) || memcmp(recipe, point->recipe, length) != 0) {
        return FAIL(MISUSED,
                    "%s is from a run with other options; give the same ones, or remove it to "
                    "start again. They were: %.*s",
                    point->path, (int)length, recipe);
    }
    return DONE;
}

outcome open_checkpoint(checkpoint *point, const request *asked)
{
    *point = (checkpoint){.path = value_of(asked, CHECKPOINT), .started = clock_seconds()};
    if (point->path == NULL) {
        return DONE;
    }
    point->recipe = write_recipe(asked);
    point->due = point->started + SHORTEST_WAIT;
    TRY(read_file(point));
    return point->bytes != NULL ? check_contents(point) : DONE;
}

static outcome cannot_save(const checkpoint *point, int cause)
{
    return check_destination(&(destination){.name = point->path, .error = cause});
}

outcome check_checkpoint_place(const checkpoint *point)
{
    if (point->path == NULL) {
        return DONE;
    }
    bl_staged_file file;
    TRY(cannot_save(point, open_staged_soon(&file, point->path)));
    bl_staged_discard(&file);
    return DONE;
}

outcome restore_sampler(checkpoint *point, billiard_sampler **sampler, const billiard_body *body,
                        const billiard_options *options)
{
    const char *bytes = NULL;
    uint64_t size = 0;
    transfer_counted(&point->rest, &bytes, &size);
    if (bytes == NULL) {
        return refuse_damaged(point);
    }
    billiard_error error;
    return judge(billiard_sampler_load(sampler, body, bytes, size, options, &error), point->path,
                 &error);
}

outcome restore_results(checkpoint *point, results *all)
{
    TRY(transfer_results(all, &point->rest));
    if (point->rest.error != 0 || point->rest.next != point->rest.end) {
        return refuse_damaged(point);
    }
    free(point->bytes);
    point->bytes = NULL;
    return DONE;
}

bool is_checkpoint_due(const checkpoint *point)
{
    return point->path != NULL && clock_seconds() >= point->due;
}

static outcome write_contents(const checkpoint *point, const billiard_sampler *sampler,
                              results *all, int descriptor)
{
    void *state;
    size_t size;
    billiard_error error;
    TRY(judge(billiard_sampler_save(sampler, &state, &size, &error), point->path, &error));
    archive saved = {.descriptor = descriptor, .error = ftruncate(descriptor, 0) == 0 ? 0 : errno};
    transfer(&saved, (void *)signature, strlen(signature));
    TRANSFER(&saved, (uint64_t){FORMAT});
    transfer_counted(&saved, &(const char *){point->recipe}, &(uint64_t){strlen(point->recipe)});
    transfer_counted(&saved, &(const char *){state}, &(uint64_t){size});
    free(state);
    TRY(transfer_results(all, &saved));
    TRANSFER(&saved, (uint64_t){saved.checksum});
    return cannot_save(point, saved.error);
}

outcome save_checkpoint(checkpoint *point, const billiard_sampler *sampler, results *all)
{
    if (point->path == NULL) {
        return DONE;
    }
    double before = clock_seconds();
    bl_staged_file file;
    TRY(cannot_save(point, open_staged_soon(&file, point->path)));
    mark_unfinished(file.part, true);
    outcome result = write_contents(point, sampler, all, file.descriptor);
    result = result == DONE ? cannot_save(point, bl_staged_publish(&file)) : result;
    mark_unfinished(file.part, false);
    if (result != DONE) {
        bl_staged_discard(&file);
    }
    double now = clock_seconds();
    double wait = fmin(fmax((now - point->started) / 4, SHORTEST_WAIT), LONGEST_WAIT);
    point->due = now + fmax(wait, WAIT_FOR_EACH_SECOND_SAVING * (now - before));
    return result;
}
