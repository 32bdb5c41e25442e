#include "core/pool.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ALIGNMENT 64

/* Setting up a small body takes some two hundred blocks, so a pool cuts its first small ones from a
 * few shared sheets. Those are not reused when they are released, hence the limit. Under a
 * sanitizer each block stands alone, so that overruns show and every allocation can be made to
 * fail. */
#define SHEET_BYTES 4096
#define SMALL_BYTES 1024
#if defined(__SANITIZE_ADDRESS__)
#define MOST_SHEETS 0
#elif defined(__has_feature)
#define MOST_SHEETS (__has_feature(address_sanitizer) ? 0 : 8)
#else
#define MOST_SHEETS 8
#endif

/* Stands just before the memory that it describes. */
struct bl_pool_block {
    struct bl_pool_block *older, *newer;
    void *allocation; /* NULL in a sheet. */
};

#define OVERHEAD (sizeof(struct bl_pool_block) + ALIGNMENT)

static char *add_block(bl_pool *pool, char *room, void *allocation)
{
    char *memory = room + sizeof(struct bl_pool_block);
    memory += -(uintptr_t)memory % ALIGNMENT;
    struct bl_pool_block *block = (struct bl_pool_block *)memory - 1;
    *block = (struct bl_pool_block){.older = pool->blocks, .allocation = allocation};
    if (pool->blocks != NULL) {
        pool->blocks->newer = block;
    }
    pool->blocks = block;
    return memory;
}

static char *take_alone(bl_pool *pool, size_t bytes)
{
    /* calloc leaves large blocks untouched, so that zeros cost no memory. */
    char *allocation = bytes < PTRDIFF_MAX / 2 ? calloc(1, OVERHEAD + bytes) : NULL;
    pool->failed |= allocation == NULL;
    return allocation != NULL ? add_block(pool, allocation, allocation) : NULL;
}

void *bl_pool_take(bl_pool *pool, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        bytes = SIZE_MAX;
    }
    if (bytes > SMALL_BYTES) {
        return take_alone(pool, bytes);
    }
    if (pool->next == NULL || (size_t)(pool->end - pool->next) < OVERHEAD + bytes) {
        if (pool->sheets == MOST_SHEETS) {
            return take_alone(pool, bytes);
        }
        pool->next = take_alone(pool, SHEET_BYTES);
        if (pool->next == NULL) {
            return NULL;
        }
        pool->end = pool->next + SHEET_BYTES;
        pool->sheets++;
    }
    char *memory = add_block(pool, pool->next, NULL);
    pool->next = memory + bytes;
    return memory;
}

void *bl_pool_copy(bl_pool *pool, const void *source, size_t count, size_t size)
{
    void *copy = bl_pool_take(pool, count, size);
    if (copy != NULL && source != NULL) {
        memcpy(copy, source, count * size);
    }
    return copy;
}

void bl_pool_release(bl_pool *pool, void *memory)
{
    if (memory == NULL) {
        return;
    }
    struct bl_pool_block *block = (struct bl_pool_block *)memory - 1;
    if (block->older != NULL) {
        block->older->newer = block->newer;
    }
    *(block->newer != NULL ? &block->newer->older : &pool->blocks) = block->older;
    free(block->allocation);
}

void bl_pool_absorb(bl_pool *pool, bl_pool *from)
{
    struct bl_pool_block *oldest = from->blocks;
    while (oldest != NULL && oldest->older != NULL) {
        oldest = oldest->older;
    }
    if (oldest != NULL) {
        oldest->older = pool->blocks;
        if (pool->blocks != NULL) {
            pool->blocks->newer = oldest;
        }
        pool->blocks = from->blocks;
    }
    pool->failed |= from->failed;
    *from = (bl_pool){0};
}

void bl_pool_free(bl_pool *pool)
{
    struct bl_pool_block *block = pool->blocks;
    *pool = (bl_pool){0};
    while (block != NULL) {
        void *allocation = block->allocation;
        block = block->older;
        free(allocation);
    }
}
