#include "body/remarks.h"

#include "body/body.h"
#include <stdarg.h>
#include <stdio.h>

/* Holds a sentence and two quoted names. */
enum { NOTE_BYTES = 384 };

void bl_add_note(bl_pool *pool, bl_remarks *remarks, const char *format, ...)
{
    char *note = remarks->note_count < BL_MOST_NOTES ? BL_NEW(pool, char, NOTE_BYTES) : NULL;
    if (note != NULL) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(note, NOTE_BYTES, format, arguments);
        va_end(arguments);
        remarks->notes[remarks->note_count++] = note;
    }
}

billiard_status bl_attach_remarks(billiard_body **body, const bl_remarks *remarks,
                                  billiard_error *error)
{
    bl_pool *pool = &(*body)->pool;
    bl_remarks copy = {.why_no_objective = remarks->why_no_objective};
    if (remarks->objective.coefficients != NULL) {
        copy.objective.coefficients =
            BL_COPY(pool, double, remarks->objective.coefficients, (*body)->info.variables);
        copy.objective.constant = remarks->objective.constant;
        copy.objective.maximise = remarks->objective.maximise;
    }
    for (size_t i = 0; i < remarks->note_count; i++) {
        bl_add_note(pool, &copy, "%s", remarks->notes[i]);
    }
    (*body)->remarks = copy;
    if (pool->failed) {
        billiard_body_free(*body);
        *body = NULL;
        return BL_NO_MEMORY(error);
    }
    return BILLIARD_OK;
}

billiard_status billiard_body_objective(const billiard_body *body, billiard_objective *objective,
                                        billiard_error *error)
{
    BL_GIVEN(body, error);
    BL_GIVEN(objective, error);
    *objective = body->remarks.objective;
    if (objective->coefficients == NULL) {
        const char *why = body->remarks.why_no_objective;
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "%s",
                       why != NULL ? why : "the model has no objective");
    }
    return BILLIARD_OK;
}

const char *billiard_body_note(const billiard_body *body, size_t note)
{
    return body != NULL && note < body->remarks.note_count ? body->remarks.notes[note] : NULL;
}
