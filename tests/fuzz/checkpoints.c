/* A libFuzzer target: any saved plan or checkpoint must give an error that has a message, or a
 * sampler that can be used. Size and checksum are repaired, so that the parser is reached. */
#include "core/hash.h"
#include "robustness/usage.h"
#include "sampler/sampler.h"
#include "walk/rounded/rounded_walk.h"

#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORD sizeof(uint64_t)
#define BODIES 4
#define SMALL_BODIES 3
#define WALK_NUMBERS 16
#define DRAWS 8

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static billiard_body *bodies[BODIES];

static void require(bool holds)
{
    if (!holds) {
        abort();
    }
}

static void write_seed(const char *folder, void *buffer, size_t size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%llx", folder,
             (unsigned long long)bl_hash_bytes(0, buffer, size));
    FILE *file = fopen(path, "wb");
    require(file != NULL && fwrite(buffer, 1, size, file) == size && fclose(file) == 0);
    free(buffer);
}

/* Does nothing if the walk does not suit. */
static void sow(const char *folder, const billiard_body *body, billiard_domain domain,
                billiard_options options)
{
    billiard_plan *plan;
    billiard_sampler *sampler;
    double points[DRAWS * MOST_VARIABLES];
    void *buffer;
    size_t size;
    options.size = sizeof options;
    options.seed = 1;
    options.chains = 2;
    if (billiard_plan_new(&plan, body, domain, &options, NULL) != BILLIARD_OK) {
        return;
    }
    require(billiard_plan_save(plan, &buffer, &size, NULL) == BILLIARD_OK);
    write_seed(folder, buffer, size);
    require(billiard_sampler_from_plan(&sampler, plan, &options, NULL) == BILLIARD_OK);
    billiard_sampler_draw(sampler, DRAWS - 1, points, NULL);
    require(billiard_sampler_save(sampler, &buffer, &size, NULL) == BILLIARD_OK);
    write_seed(folder, buffer, size);
    billiard_sampler_free(sampler);
    billiard_plan_free(plan);
}

static void sow_every_walk(const char *folder, const billiard_body *body,
                           const billiard_density *density)
{
    for (int walk = 0; walk < WALK_NUMBERS; walk++) {
        billiard_options options = {.walk = (billiard_walk)walk, .density = density};
        sow(folder, body, BILLIARD_INTERIOR, options);
        sow(folder, body, BILLIARD_BOUNDARY, options);
    }
    for (size_t count = 1; count <= 2; count++) {
        sow(folder, body, BILLIARD_BOUNDARY,
            (billiard_options){
                .density = density, .facets = (size_t[]){0, 1}, .facet_count = count});
    }
}

/* A last argument that ends in a slash is a corpus, which gets true plans and checkpoints. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    const char *folder = (*argv)[*argc - 1];
    const billiard_density powers = {.size = sizeof powers, .dirichlet = (double[]){0.5, 2, 1, 1}};
    require(make_flat_polytope(&bodies[0], NULL) == BILLIARD_OK);
    require(make_ellipsoid(&bodies[1], NULL) == BILLIARD_OK);
    require(make_box(&bodies[2], NULL) == BILLIARD_OK);
    require(billiard_body_simplex(&bodies[3], MOST_VARIABLES, NULL) == BILLIARD_OK);
    for (size_t b = 0; folder[strlen(folder) - 1] == '/' && b < BODIES; b++) {
        sow_every_walk(folder, bodies[b], NULL);
        for (size_t k = 0; b < SMALL_BODIES && k < 4; k++) {
            sow_every_walk(folder, bodies[b], k < 3 ? &densities[k] : &powers);
        }
    }
    return 0;
}

/* Saved data may ask for any amount of work, which is no fault of the loader. */
static bool is_brief(const billiard_plan *plan, size_t steps)
{
    const bl_transition *transition = plan->tuned.transition;
    double work = (double)steps * (bl_plan_is_filtered(plan) ? 1e6 : 100);
    if (transition->walk->batch == &bl_rounded_batch_ops) {
        const bl_tuning *tuning = &((const bl_rounded_transition *)transition)->tuning;
        work *= fmax(1, (double)tuning->kicks * ((double)tuning->limit + 1) / 100);
    }
    return work < 1e5;
}

static void use(billiard_sampler *sampler)
{
    billiard_diagnostics diagnostics;
    billiard_settings settings;
    double points[DRAWS * MOST_VARIABLES];
    require(billiard_sampler_settings(sampler, &settings, NULL) == BILLIARD_OK);
    billiard_sampler_diagnose(sampler, &diagnostics, NULL, NULL, NULL);
    if (is_brief(sampler->plan, settings.thin)) {
        billiard_sampler_draw(sampler, DRAWS, points, NULL);
    }
}

static void load(const billiard_body *body, const billiard_density *density, const void *buffer,
                 size_t size)
{
    billiard_options options = {.size = sizeof options, .density = density};
    billiard_error error = {0};
    billiard_plan *plan;
    billiard_sampler *sampler = NULL;
    billiard_status status = billiard_plan_load(&plan, body, buffer, size, &options, &error);
    require((status == BILLIARD_OK) == (plan != NULL));
    if (plan == NULL) {
        status = billiard_sampler_load(&sampler, body, buffer, size, &options, &error);
    } else if (is_brief(plan, bl_plan_burn_in(plan, plan->thin))) {
        options.seed = 1;
        options.chains = 2;
        status = billiard_sampler_from_plan(&sampler, plan, &options, &error);
    }
    require(status == BILLIARD_OK ||
            (sampler == NULL && error.status == status && error.message[0] != '\0'));
    if (sampler != NULL) {
        use(sampler);
    }
    billiard_sampler_free(sampler);
    billiard_plan_free(plan);
}

static void put_word(uint8_t *place, uint64_t word)
{
    word = htole64(word);
    memcpy(place, &word, WORD);
}

/* Most changes of bytes spoil the layout, so every other one gives a whole word an odd value. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static const double odd[] = {0,      1,    -1,    1e-300,    1e300,
                                 -1e300, 1e15, 1e-15, 0x1p-1074, 0x1p-1073};
    if (seed % 2 == 0 || size < WORD) {
        return LLVMFuzzerMutate(data, size, room);
    }
    uint64_t choice = bl_hash_word(0, seed), word;
    memcpy(&word, &odd[(choice >> 32) % (sizeof odd / sizeof *odd)], WORD);
    put_word(data + (uint32_t)choice % (size / WORD) * WORD, word);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    load(bodies[0], NULL, data, size);
    if (size < 4 * WORD) {
        return 0;
    }
    uint8_t *repaired = malloc(size);
    require(repaired != NULL);
    memcpy(repaired, data, size);
    put_word(repaired + 2 * WORD, size);
    put_word(repaired + size - WORD, bl_hash_bytes(0, repaired, size - WORD));
    for (size_t b = 0; b < BODIES; b++) {
        load(bodies[b], NULL, repaired, size);
        load(bodies[b], &densities[2], repaired, size);
    }
    free(repaired);
    return 0;
}
