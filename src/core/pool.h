/* All allocation goes through pools, so that one call frees everything on any path. */
#ifndef BL_CORE_POOL_H
#define BL_CORE_POOL_H

#include <stdbool.h>
#include <stddef.h>

/* Starts as `{0}`, and can be moved by assignment. */
typedef struct bl_pool {
    struct bl_pool_block *blocks;
    char *next, *end; /* What is left of the sheet from which small blocks are cut. */
    size_t sheets;
    bool failed; /* Stays set after any failure, so that a run of allocations needs one check. */
} bl_pool;

/* Zeroed memory aligned to 64 bytes, also for a count of 0; NULL on overflow or failure. */
void *bl_pool_take(bl_pool *pool, size_t count, size_t size);
#define BL_NEW(pool, type, count) ((type *)bl_pool_take(pool, count, sizeof(type)))

void *bl_pool_copy(bl_pool *pool, const void *source, size_t count, size_t size);
#define BL_COPY(pool, type, source, count) ((type *)bl_pool_copy(pool, source, count, sizeof(type)))

/* Frees one allocation early; takes NULL. */
void bl_pool_release(bl_pool *pool, void *memory);

/* Moves all that `from` holds into `pool`, and leaves it empty. */
void bl_pool_absorb(bl_pool *pool, bl_pool *from);

/* Frees everything. The pool may itself live in its own memory. */
void bl_pool_free(bl_pool *pool);

#endif
