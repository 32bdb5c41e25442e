/* Each released format has a reader of its own, which converts it to today's structures. */
#ifndef BL_CHECKPOINT_FORMAT_H
#define BL_CHECKPOINT_FORMAT_H

#include "sampler/sampler.h"

/* How far a saved sampler had come. */
typedef struct bl_saved_counts {
    uint64_t seed;
    size_t chains, first_chain, thin;
    uint64_t draws, rounds;
    uint64_t step; /* The counter of the random streams. */
    uint64_t judged;
    billiard_verdict verdict;
} bl_saved_counts;

/* A checkpoint is read by these three in turn, and a plan by the first alone. */
typedef struct bl_format {
    /* Fills a new plan, whose transition may still lack its tables. */
    billiard_status (*read_plan)(bl_reader *reader, const billiard_options *options,
                                 billiard_plan *plan, billiard_error *error);

    /* Also requires that the data has room for that many chains. */
    bl_saved_counts (*read_counts)(bl_reader *reader, const billiard_plan *plan);

    /* Fills the states and the summaries. */
    void (*read_chains)(bl_reader *reader, billiard_sampler *sampler);
} bl_format;

extern const bl_format bl_format_1, bl_format_2;

/* The format that is written. Each object is a plan or a sampler. */
#define BL_FORMAT 2
void bl_write_plan(bl_writer *writer, const void *object);
void bl_write_sampler(bl_writer *writer, const void *object);

/* Reads a body's fingerprint, variables and dimension, and refuses those of another. */
billiard_status bl_check_saved_body(bl_reader *reader, const billiard_body *body,
                                    billiard_error *error);

/* What a saved plan says of its density's callback. */
enum { BL_NO_CALLBACK = 0, BL_PLAIN_CALLBACK = 1, BL_CALLBACK_WITH_GRADIENTS = 2 };

/* Reads that, and takes the callback from the options unless they differ. */
billiard_status bl_check_saved_callback(bl_reader *reader, const billiard_options *options,
                                        bl_callback *callback, billiard_error *error);

#endif
