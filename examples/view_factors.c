/* The view factors between the named groups of a mesh file: the share of the diffuse emission of
 * one group that lands on another. For a box they are compared with the exact values. With a second
 * file name, it draws where the emission of the first group lands:
 *
 *     build/examples/view_factors examples/chamber.obj docs/images/view-factors.svg */
#include "example.h"
#include "irradiation.h"

#define MOST_GROUPS 64
#define BATCH 1000

typedef struct group {
    char name[64];
    double area, normal[3];
} group;

typedef struct chamber {
    billiard_body *body;
    double volume;
    size_t triangles, count;
    size_t *group_of, *facets; /* The latter has room for the triangles of one group. */
    group groups[MOST_GROUPS];
} chamber;

static void *take(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (memory == NULL) {
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void read_chamber(chamber *self, const char *path)
{
    billiard_info info;
    check(billiard_body_read(&self->body, path, &error));
    check(billiard_body_info(self->body, &info, &error));
    self->triangles = info.facet_numbers;
    self->group_of = take(self->triangles, sizeof(size_t));
    self->facets = take(self->triangles, sizeof(size_t));
    double *areas = take(self->triangles, sizeof(double));
    check(billiard_exact_measures(self->body, &self->volume, NULL, areas, &error));
    for (size_t t = 0; t < self->triangles; t++) {
        group own = {0};
        size_t g = 0;
        check(billiard_body_facet_name(self->body, t, own.name, sizeof own.name, &error));
        while (g < self->count && strcmp(self->groups[g].name, own.name) != 0) {
            g++;
        }
        if (info.variables != 3 || g == MOST_GROUPS) {
            (void)fprintf(stderr, "%s is no mesh of at most %d groups\n", path, MOST_GROUPS);
            exit(EXIT_FAILURE);
        }
        if (g == self->count) {
            check(
                billiard_body_normal(self->body, info.interior_point, t, own.normal, NULL, &error));
            self->groups[self->count++] = own;
        }
        self->group_of[t] = g;
        self->groups[g].area += areas[t];
    }
    free(areas);
}

/* Emits rays from one group, in batches, and counts where they land. */
static void emit(const chamber *self, size_t from, size_t batches, tally *landed,
                 irradiation *picture)
{
    static double x[BATCH][3], v[BATCH][3], normals[BATCH][3];
    static uint64_t particles[BATCH], draws[BATCH];
    static size_t facets[BATCH];
    billiard_options options = {.size = sizeof options, .seed = 1 + from, .facets = self->facets};
    for (size_t t = 0; t < self->triangles; t++) {
        self->facets[options.facet_count] = t;
        options.facet_count += self->group_of[t] == from;
    }
    for (size_t r = 0; r < BATCH; r++) {
        particles[r] = r;
    }
    billiard_rays rays = {.size = sizeof rays,
                          .count = BATCH,
                          .x = x[0],
                          .v = v[0],
                          .particle = particles,
                          .bounces = draws};
    billiard_hits hits = {.size = sizeof hits, .facet = facets};
    billiard_sampler *source;
    check(billiard_sampler_new(&source, self->body, BILLIARD_BOUNDARY, &options, &error));
    for (size_t batch = 0; batch < batches; batch++) {
        size_t counts[MOST_GROUPS] = {0};
        check(billiard_sampler_draw_facets(source, BATCH, x[0], NULL, normals[0], &error));
        check(billiard_rays_scatter(self->body, &rays, BILLIARD_COSINE, normals[0], NULL, &error));
        hits.normal = normals[0];
        check(billiard_rays_bounce(self->body, &rays, &hits, NULL, &error));
        for (size_t r = 0; r < BATCH; r++) {
            counts[self->group_of[facets[r]]]++;
            irradiate(picture, x[r], normals[r]);
        }
        for (size_t to = 0; to < self->count; to++) {
            add(&landed[to], (double)counts[to] / BATCH);
        }
    }
    billiard_sampler_free(source);
}

/* A primitive for parallel rectangles, `gap` apart, and one for rectangles at a right angle. */
static double facing(double x, double y, double gap)
{
    double a = hypot(x, gap), b = hypot(y, gap);
    return x * b * atan(x / b) + y * a * atan(y / a) - gap * gap * log(hypot(a, y));
}

static double adjoining(double edge, double reach)
{
    return edge * reach * atan(edge / reach) +
           ((edge * edge - reach * reach) * log(hypot(edge, reach)) + reach * reach * log(reach)) /
               2;
}

/* A wall of a box is volume / area from the opposite one. NAN if the chamber is no box. */
static double exact_factor(const chamber *self, size_t from, size_t to)
{
    const group *a = &self->groups[from], *b = &self->groups[to];
    double gap = self->volume / a->area, side = 0;
    for (size_t g = 0; g < self->count; g++) {
        double cosine = fabs(dot(a->normal, self->groups[g].normal));
        if (self->count != 6 || self->triangles != 12 || fmin(cosine, 1 - cosine) > 1e-9) {
            return NAN;
        }
        side = cosine < 0.5 && (g == to || side == 0) ? self->volume / self->groups[g].area : side;
    }
    double edge = a->area / side;
    if (dot(a->normal, b->normal) < -0.5) {
        return 2 / (M_PI * a->area) *
               (facing(side, edge, gap) - facing(side, 0, gap) - facing(0, edge, gap) +
                facing(0, 0, gap));
    }
    double sum = adjoining(edge, side) + adjoining(edge, gap) - adjoining(edge, hypot(side, gap));
    return from == to ? 0 : (sum - edge * edge * log(edge) / 2) / (M_PI * a->area);
}

int main(int argc, char **argv)
{
    static chamber room;
    static irradiation picture;
    bool quick = is_quick(argc, argv);
    if (argc < 2 + quick) {
        (void)fputs("usage: view_factors [--quick] MESH [PICTURE]\n", stderr);
        return EXIT_FAILURE;
    }
    read_chamber(&room, argv[1 + quick]);
    frame_picture(&picture, room.body);
    for (size_t from = 0; from < room.count; from++) {
        tally landed[MOST_GROUPS] = {{0}};
        if (room.groups[from].area > 0) {
            emit(&room, from, quick ? 100 : 20000, landed, from == 0 ? &picture : NULL);
        }
        for (size_t to = 0; to < room.count; to++) {
            double exact = exact_factor(&room, from, to);
            printf("%-8s to %-8s", room.groups[from].name, room.groups[to].name);
            if (isnan(exact)) {
                printf("  %10.5g +- %.2g\n", landed[to].mean, standard_error(landed[to]));
            } else {
                compare(landed[to], exact, 0);
            }
        }
    }
    if (argc > 2 + quick) {
        write_picture(&picture, room.body, argv[2 + quick]);
    }
    free(room.group_of);
    free(room.facets);
    billiard_body_free(room.body);
    return exit_status;
}
