/* What came with a body's description and does not change the body: an objective and notes. */
#ifndef BL_BODY_REMARKS_H
#define BL_BODY_REMARKS_H

#include "core/pool.h"
#include <billiard/polytope.h>

/* Readers write one note for each kind of change, and there are no more kinds than this. */
enum { BL_MOST_NOTES = 4 };

/* Starts as `{0}`. */
typedef struct bl_remarks {
    billiard_objective objective; /* There is none if its coefficients are NULL. */
    const char *why_no_objective; /* A static sentence, or NULL. */
    const char *notes[BL_MOST_NOTES];
    size_t note_count;
} bl_remarks;

/* Check `pool->failed` afterwards. */
__attribute__((format(printf, 3, 4))) void bl_add_note(bl_pool *pool, bl_remarks *remarks,
                                                       const char *format, ...);

/* Gives a finished body a copy of the remarks. If memory runs out, frees it and stores NULL. */
billiard_status bl_attach_remarks(billiard_body **body, const bl_remarks *remarks,
                                  billiard_error *error);

#endif
