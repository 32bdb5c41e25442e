/* A walk describes itself: where it applies, how it is tuned, how it steps and how it is saved.
 * Each is one file of this folder and one line of table.c. */
#ifndef BL_WALK_WALK_H
#define BL_WALK_WALK_H

#include "body/body.h"
#include "core/archive.h"
#include "density/density.h"
#include "walk/options.h"
#include "walk/transition.h"

/* What the user asks to draw from. The options have been checked, and have their defaults. */
typedef struct bl_request {
    const billiard_body *body;
    billiard_domain domain;
    const billiard_options *options; /* Walks take the density from the next field. */
    const bl_density *density;       /* NULL if uniform. It outlasts the transition. */
    const bool *chosen_facets;       /* By facet number; NULL for the whole boundary. */
} bl_request;

/* What the walks share while they are tuned, one after another, for one request. */
typedef struct bl_warmup {
    bl_request request;
    uint64_t step;            /* The first step of the random streams that no trial has used. */
    struct bl_pilots *pilots; /* Dispersed over the rounded body by the first walk to need them. */
    struct bl_modes *modes;   /* The target's, found by the first walk to need them. */
} bl_warmup;

/* The result of tuning a walk. Its arrays come from the transition's pool. */
typedef struct bl_tuned {
    bl_transition *transition; /* NULL if the walk withdraws. */
    size_t thin;               /* The steps between two draws. */
    double work;               /* Of one draw. */
    double work_per_ess;       /* Of one effective draw, with its output. The least wins. */
    bool mixes;                /* Otherwise no thinning within reason was enough. */
    bool decisive;             /* It mixes, and no later walk of the table is to be tried. */
    bool independent;          /* A draw does not depend on the last, so no burn-in is needed. */
    bl_chains starts;          /* Any number of chains that are in equilibrium. */

    /* The diagnostics follow (x - centre) * weight for each variable, which should be roughly
     * standard. A variable that cannot vary has the weight 0. */
    double *centre, *weight;
} bl_tuned;

struct bl_walk {
    /* Tags the walk's section in saved data, so it never changes. It is under BL_TAG_BYTES long. */
    const char *name;

    /* The number by which a user asks for it. A variant serves under the number of a published walk
     * for some targets, and does not give that number its name. */
    billiard_walk number;
    bool is_variant;

    bool inside, on_boundary; /* The domains that it can draw from. */
    bool only_on_request;     /* Warm-up does not try it unless the user names it. */
    bool honours_facets;      /* It draws only on the chosen faces. Other walks are filtered. */

    /* The rest, but for `new_chain`, is NULL if the sampler cannot run the walk. */

    /* Optional: whether it suits a request for one of its domains. This must be cheap. */
    bool (*applies)(const bl_request *request);

    /* Fills the zeroed `tuned`. It may withdraw, and should as soon as it looks to need more work
     * for an effective draw than `rival`, which is INFINITY until some walk mixes. The caller frees
     * `tuned->transition`, also after a failure. */
    billiard_status (*tune)(bl_warmup *warmup, double rival, bl_tuned *tuned,
                            billiard_error *error);

    /* Optional: the same without trials, from the result for a slightly different body or density.
     * It leaves the starts empty, and may withdraw. */
    billiard_status (*adapt)(const bl_tuned *old, const bl_request *request, bl_tuned *tuned,
                             billiard_error *error);

    const bl_batch_ops *batch;

    /* Optional: adds the tables that follow from a transition's tuning, before it first runs. */
    billiard_status (*build_tables)(bl_transition *transition, billiard_error *error);

    /* Takes `steps` steps with every chain of a batch. Chain i of it is `stream.first_chain + i`,
     * and may use the stream's steps from `stream.step + 1` to `stream.step + steps`. */
    billiard_status (*advance)(void *batch, bl_stream stream, size_t steps, billiard_error *error);

    /* What is loaded must give the same bits as what was saved. `load` trusts nothing that it
     * reads, and the caller frees `*transition`, also after a failure. */
    void (*save)(const bl_transition *transition, bl_writer *writer);
    billiard_status (*load)(const bl_walk *walk, const bl_request *request, bl_reader *reader,
                            bl_transition **transition, billiard_error *error);

    /* Optional: makes the published chain, not yet placed. The caller frees it, also after a
     * failure. */
    billiard_status (*new_chain)(billiard_chain **chain, const billiard_body *body,
                                 billiard_error *error);
};

/* Every walk, in the order in which warm-up tries them, and then NULL. */
extern const bl_walk *const bl_walks[];

/* The published walk with this number; NULL if there is none. */
const bl_walk *bl_walk_numbered(billiard_walk number);

/* NULL if there is none. */
const bl_walk *bl_walk_named(const char *name);

static inline bool bl_walk_serves(const bl_walk *walk, billiard_domain domain)
{
    return domain == BILLIARD_BOUNDARY ? walk->on_boundary : walk->inside;
}

#endif
