/* Names, numbered as they are added and found by hashing. */
#ifndef BL_IO_NAME_INDEX_H
#define BL_IO_NAME_INDEX_H

#include "io/array.h"
#include "io/text.h"

#define BL_UNKNOWN_NAME SIZE_MAX

/* Starts as `{0}`. The names stay where they are in the text. */
typedef struct bl_name_index {
    BL_ARRAY(bl_span) list;
    size_t *slots; /* A name's number plus one, or 0. */
    size_t slot_count;
} bl_name_index;

size_t bl_find_name(const bl_name_index *names, bl_span name);

/* Adds a name that is not there yet; false if the pool fails. */
bool bl_add_name(bl_pool *pool, bl_name_index *names, bl_span name);

#endif
