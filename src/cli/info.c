/* billiard info: what the preparation of a body found. */
#include "allocate.h"
#include "bodies.h"
#include "progress_line.h"
#include <billiard/exact.h>
#include <math.h>

enum { LISTS = 4 };

typedef struct {
    const char *key, *title;
    billiard_list facets;
} facet_list;

/* Where a formula gives them; otherwise `facet_areas` is NULL. */
typedef struct {
    double volume, area;
    double *facet_areas;
} exact_sizes;

static exact_sizes find_exact_sizes(const billiard_body *body, const billiard_info *info)
{
    exact_sizes sizes = {.facet_areas = NEW(double, info->facet_numbers)};
    if (billiard_exact_measures(body, &sizes.volume, &sizes.area, sizes.facet_areas, NULL) !=
        BILLIARD_OK) {
        sizes.facet_areas = NULL;
    }
    return sizes;
}

static void print_facet_areas(const billiard_body *body, const billiard_info *info,
                              const exact_sizes *sizes, bool json)
{
    fputs(json ? ",\n  \"facet_areas\": [" : "\nareas of the facets\n", stdout);
    for (size_t i = 0, printed = 0; i < info->facet_numbers; i++) {
        if (sizes->facet_areas[i] > 0) {
            fputs(!json ? "" : printed++ > 0 ? ",\n    {" : "\n    {", stdout);
            print_facet(body, i, json);
            if (json) {
                fputs(", \"area\": ", stdout);
                print_number(sizes->facet_areas[i]);
                putchar('}');
            } else {
                printf(": %.12g\n", sizes->facet_areas[i]);
            }
        }
    }
    fputs(json ? "]" : "", stdout);
}

static void print_json_facets(const billiard_body *body, const facet_list *list)
{
    printf(",\n  \"%s\": [", list->key);
    for (size_t k = 0; k < list->facets.count; k++) {
        printf("%s\n    {", k > 0 ? "," : "");
        print_facet(body, list->facets.items[k], true);
        putchar('}');
    }
    putchar(']');
}

static void print_json_variables(const billiard_body *body, const billiard_info *info)
{
    printf(",\n  \"variable_names\": [");
    for (size_t j = 0; j < info->variables; j++) {
        fputs(j > 0 ? ", " : "", stdout);
        print_json_string(billiard_body_variable_name(body, j));
    }
    printf("],\n  \"interior_point\": %s", info->interior_point == NULL ? "null" : "[");
    for (size_t j = 0; info->interior_point != NULL && j < info->variables; j++) {
        print_number(info->interior_point[j]);
        fputs(j + 1 < info->variables ? ", " : "]", stdout);
    }
    printf(",\n  \"fixed\": [");
    for (size_t k = 0; k < info->fixed.count; k++) {
        printf("%s\n    {\"variable\": %zu, \"name\": ", k > 0 ? "," : "",
               info->fixed.items[k] + 1);
        print_json_string(billiard_body_variable_name(body, info->fixed.items[k]));
        putchar('}');
    }
    putchar(']');
}

static void print_json(const billiard_body *body, const billiard_info *info, const char *state,
                       const facet_list *lists, const exact_sizes *sizes)
{
    printf("{\n  \"status\": \"%s\",\n  \"variables\": %zu,\n  \"dimension\": %zu,\n"
           "  \"facets\": %zu,\n  \"facet_numbers\": %zu,\n  \"aspect_ratio\": ",
           state, info->variables, info->dimension, info->facets, info->facet_numbers);
    print_number(info->aspect_ratio > 0 ? info->aspect_ratio : NAN);
    fputs(",\n  \"miss\": ", stdout);
    print_number(info->miss);
    print_json_variables(body, info);
    for (size_t i = 0; i < LISTS; i++) {
        print_json_facets(body, &lists[i]);
    }
    if (sizes->facet_areas != NULL) {
        fputs(",\n  \"volume\": ", stdout);
        print_number(sizes->volume);
        fputs(",\n  \"area\": ", stdout);
        print_number(sizes->area);
        print_facet_areas(body, info, sizes, true);
    }
    print_notes(body, true);
    puts("\n}");
}

static void print_text_variables(const billiard_body *body, const billiard_info *info)
{
    puts(info->interior_point != NULL ? "\nvariables, at an interior point" : "\nvariables");
    for (size_t j = 0, fixed = 0; j < info->variables; j++) {
        printf("%8zu  ", j + 1);
        print_plain(stdout, billiard_body_variable_name(body, j));
        if (info->interior_point != NULL) {
            fputs(" = ", stdout);
            print_number(info->interior_point[j]);
        }
        bool is_fixed = fixed < info->fixed.count && info->fixed.items[fixed] == j;
        fixed += is_fixed;
        puts(is_fixed ? " (fixed)" : "");
    }
}

static void print_text(const billiard_body *body, const billiard_info *info, const char *state,
                       const facet_list *lists, const exact_sizes *sizes)
{
    printf("status             %s\nvariables          %zu\n", state, info->variables);
    if (info->interior_point != NULL) {
        printf("dimension          %zu\nfacets             %zu, numbered up to %zu\n"
               "fixed variables    %zu\n",
               info->dimension, info->facets, info->facet_numbers, info->fixed.count);
    }
    for (size_t i = 0; i < LISTS; i++) {
        if (lists[i].facets.count > 0) {
            printf("%-19s%zu\n", lists[i].title, lists[i].facets.count);
        }
    }
    if (info->miss > 0) {
        printf("they miss by       %.3g\n", info->miss);
    }
    if (info->aspect_ratio > 0) {
        printf("aspect ratio       %.3g\n", info->aspect_ratio);
    }
    if (sizes->facet_areas != NULL) {
        printf("volume             %.12g\narea               %.12g\n", sizes->volume, sizes->area);
    }
    print_notes(body, false);
    print_text_variables(body, info);
    if (sizes->facet_areas != NULL) {
        print_facet_areas(body, info, sizes, false);
    }
    for (size_t i = 0; i < LISTS; i++) {
        if (lists[i].facets.count > 0) {
            printf("\n%s\n", lists[i].title);
        }
        for (size_t k = 0; k < lists[i].facets.count; k++) {
            print_facet(body, lists[i].facets.items[k], false);
            putchar('\n');
        }
    }
}

static outcome describe(const request *asked, const billiard_body *body)
{
    billiard_info info;
    billiard_error error;
    billiard_status status = billiard_body_info(body, &info, &error);
    const char *state = status == BILLIARD_OK                ? "bounded"
                        : status == BILLIARD_ERROR_EMPTY     ? "empty"
                        : status == BILLIARD_ERROR_UNBOUNDED ? "unbounded"
                                                             : NULL;
    if (state != NULL) {
        const facet_list lists[LISTS] = {{"implied", "implied equations", info.implied},
                                         {"redundant", "redundant rows", info.redundant},
                                         {"conflict", "conflicting rows", info.conflict},
                                         {"forgiven", "forgiven rows", info.forgiven}};
        exact_sizes sizes = find_exact_sizes(body, &info);
        hide_progress();
        (is_given(asked, JSON) ? print_json : print_text)(body, &info, state, lists, &sizes);
        fflush(stdout);
    }
    return judge(status, asked->body, &error);
}

outcome run_info(const request *asked) { return with_body(asked, describe); }
