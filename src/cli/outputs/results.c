#include "results.h"

#include "allocate.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *draws_path(const request *asked)
{
    const char *path = is_given(asked, OUTPUT) ? value_of(asked, OUTPUT) : "-";
    return is_given(asked, NO_OUTPUT) || strcmp(path, "/dev/null") == 0 ? NULL : path;
}

/* A name that promises a format must not get another. */
static outcome check_formats(const request *asked)
{
    static const char *const unwritten[] = {".npy.gz", ".npz",     ".bz2", ".xz",  ".zst",
                                            ".zip",    ".parquet", ".h5",  ".xlsx"};
    const char *draws = draws_path(asked), *summary = value_of(asked, SUMMARY);
    for (size_t i = 0; i < sizeof unwritten / sizeof *unwritten; i++) {
        if (draws != NULL && has_extension(draws, unwritten[i])) {
            return FAIL(MISUSED, "-o %s: draws are written as .csv, .csv.gz or .npy", draws);
        }
        if (summary != NULL &&
            (has_extension(summary, unwritten[i]) || has_extension(summary, ".npy"))) {
            return FAIL(MISUSED, "--summary %s: it is written as .csv or .csv.gz", summary);
        }
    }
    const char *picture = value_of(asked, PLOT);
    if (picture != NULL && !has_extension(picture, ".svg") && strcmp(picture, "-") != 0) {
        return FAIL(MISUSED, "--plot %s: a plot is SVG, so its name must end in .svg", picture);
    }
    return DONE;
}

/* Of a file that need not exist, in a folder that does. */
static const char *full_name(const char *path)
{
    const char *name = basename(path);
    char folder[PATH_MAX];
    bool found = realpath(new_text("%.*s.", (int)(name - path), path), folder) != NULL;
    return found ? new_text("%s/%s", folder, name) : path;
}

/* Two names for one regular file, or for one that does not exist yet. */
static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    if (stat(a, &first) != 0 || stat(b, &second) != 0) {
        return strcmp(full_name(a), full_name(b)) == 0;
    }
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool names_file(option_key key)
{
    return option_table[key].value != NULL && strncmp(option_table[key].value, "FILE", 4) == 0;
}

/* No output may replace an input or another output. */
static outcome check_clashes(const request *asked)
{
    static const option_key outputs[] = {OUTPUT, SUMMARY, PLOT, CHECKPOINT};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        const char *option = option_table[outputs[i]].name, *path = value_of(asked, outputs[i]);
        if (path != NULL && is_same_file(path, asked->body)) {
            return FAIL(MISUSED, "%s %s would replace the body's own file", option, path);
        }
        for (option_key key = 0; path != NULL && key < OPTION_COUNT; key++) {
            const char *other = key == OUTPUT ? draws_path(asked) : value_of(asked, key);
            if (key == outputs[i] || !names_file(key) || other == NULL ||
                !is_same_file(path, other)) {
                continue;
            }
            return key == OUTPUT && !is_given(asked, OUTPUT)
                       ? FAIL(MISUSED, "%s - needs -o FILE or --no-output for the draws", option)
                       : FAIL(MISUSED, "%s and %s name the same file", option,
                              option_table[key].name);
        }
    }
    return DONE;
}

static outcome open_draws(results *all, const char *path, bool resuming)
{
    const request *asked = all->asked;
    destination *out = &all->draws_file;
    TRY(open_destination(out, path, resuming));
    all->sheet.npy = has_extension(path, ".npy");
    if (all->sheet.npy && asked->ess > 0 && lseek(out->descriptor, 0, SEEK_CUR) < 0) {
        return FAIL(MISUSED,
                    "--ess cannot write .npy to a pipe: its header holds the count of draws");
    }
    if (is_given(asked, CHECKPOINT) && !out->staged) {
        return FAIL(MISUSED, "--checkpoint needs -o with a regular file, or --no-output: a run "
                             "that resumes must find its earlier draws");
    }
    return DONE;
}

outcome open_results(results *all, const request *asked, bool resuming)
{
    all->asked = asked;
    TRY(check_formats(asked));
    TRY(check_clashes(asked));
    if (draws_path(asked) != NULL) {
        TRY(open_draws(all, draws_path(asked), resuming));
    }
    if (is_given(asked, SUMMARY)) {
        TRY(open_destination(&all->summary_file, value_of(asked, SUMMARY), false));
    }
    return is_given(asked, PLOT) ? open_destination(&all->plot_file, value_of(asked, PLOT), false)
                                 : DONE;
}

static bool is_open(const destination *out) { return out->stream != NULL; }

void lay_out_results(results *all, const billiard_body *body, selection chosen, size_t chains)
{
    all->sheet = (table){.out = &all->draws_file,
                         .body = body,
                         .chosen = chosen,
                         .npy = all->sheet.npy,
                         .facets = is_given(all->asked, FACETS),
                         .normals = is_given(all->asked, NORMALS),
                         .threads = all->asked->options.threads};
    if (is_open(&all->summary_file)) {
        all->spread = new_marginals(body, (selection){.count = billiard_body_variables(body)});
    }
    if (is_open(&all->plot_file)) {
        all->picture = new_plot(body, chosen, chains);
    }
}

void begin_results(results *all, uint64_t rows)
{
    if (is_open(&all->draws_file)) {
        empty_destination(&all->draws_file);
        begin_table(&all->sheet, rows);
    }
}

bool add_results(results *all, const billiard_draws *draws)
{
    all->rows += draws->count;
    if (is_open(&all->draws_file)) {
        add_rows(&all->sheet, draws);
    }
    if (is_open(&all->summary_file)) {
        add_to_marginals(&all->spread, draws, all->sheet.threads);
    }
    if (is_open(&all->plot_file)) {
        add_to_plot(&all->picture, draws);
    }
    return all->draws_file.error == 0;
}

outcome transfer_results(results *all, archive *saved)
{
    TRANSFER(saved, all->rows);
    if (all->rows > 0 && is_open(&all->summary_file)) {
        transfer_marginals(&all->spread, saved);
    }
    if (all->rows > 0 && is_open(&all->plot_file)) {
        transfer_plot(&all->picture, saved);
    }
    bool has_draws = all->rows > 0 && is_open(&all->draws_file) && saved->error == 0;
    return has_draws ? transfer_destination(&all->draws_file, saved) : DONE;
}

outcome publish_results(results *all, const billiard_sampler *sampler)
{
    if (is_open(&all->draws_file)) {
        end_table(&all->sheet, all->rows);
        TRY(publish_destination(&all->draws_file));
    }
    if (!is_open(&all->summary_file) && !is_open(&all->plot_file)) {
        return DONE;
    }
    mixing found;
    TRY(assess_mixing(sampler, billiard_body_variables(all->sheet.body), &found));
    if (is_open(&all->summary_file)) {
        write_summary(all->summary_file.stream, all->sheet.body, &all->spread, &found);
        TRY(publish_destination(&all->summary_file));
    }
    if (is_open(&all->plot_file)) {
        write_plot(all->plot_file.stream, &all->picture, &found);
        TRY(publish_destination(&all->plot_file));
    }
    return DONE;
}

void close_results(results *all)
{
    close_destination(&all->draws_file);
    close_destination(&all->summary_file);
    close_destination(&all->plot_file);
}
