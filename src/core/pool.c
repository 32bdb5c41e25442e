#include "core/pool.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ALIGNMENT 64

/* Stands just before the memory that it describes. */
struct bl_pool_block {
    struct bl_pool_block *older, *newer;
    void *allocation;
};

void *bl_pool_take(bl_pool *pool, size_t count, size_t size)
{
    size_t bytes;
    bool fits = !__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX / 2;
    /* calloc leaves large blocks untouched, so that zeros cost no memory. */
    char *allocation = fits ? calloc(1, sizeof(struct bl_pool_block) + ALIGNMENT + bytes) : NULL;
    if (allocation == NULL) {
        pool->failed = true;
        return NULL;
    }
    char *memory = allocation + sizeof(struct bl_pool_block);
    memory += -(uintptr_t)memory % ALIGNMENT;
    struct bl_pool_block *block = (struct bl_pool_block *)memory - 1;
    *block = (struct bl_pool_block){.older = pool->blocks, .allocation = allocation};
    if (pool->blocks != NULL) {
        pool->blocks->newer = block;
    }
    pool->blocks = block;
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
