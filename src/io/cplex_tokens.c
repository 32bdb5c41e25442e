#include "io/cplex_tokens.h"

#include <string.h>

/* Solvers allow no longer name, and the limit keeps a line of open brackets from taking long. */
enum { LONGEST_INDEX = 255 };

static const struct {
    const char *first, *second;
    bl_cplex_kind kind;
} headings[] = {
    {"subject", "to to:", BL_CPLEX_CONSTRAINTS},
    {"such", "that that:", BL_CPLEX_CONSTRAINTS},
    {"lazy", "constraints", BL_CPLEX_CONSTRAINTS},
    {"general", "constraints", BL_CPLEX_NONLINEAR},
    {"st s.t. st.", NULL, BL_CPLEX_CONSTRAINTS},
    {"bounds bound", NULL, BL_CPLEX_BOUNDS},
    {"general generals gen integer integers int binary binaries bin", NULL, BL_CPLEX_INTEGERS},
    {"semi-continuous semi semis", NULL, BL_CPLEX_SEMI_CONTINUOUS},
    {"sos", NULL, BL_CPLEX_NONLINEAR},
    {"pwlobj", NULL, BL_CPLEX_PIECEWISE_OBJECTIVE},
    {"end", NULL, BL_CPLEX_END},
};

static bool starts_with_one_of(bl_span span, const char *characters)
{
    return span.length > 0 && strchr(characters, span.start[0]) != NULL;
}

/* Variables may be called "gen" or "st" too, so a heading of one word must stand alone, or in the
 * margin with no operator after it. */
static bool take_heading(bl_text *text, bl_cplex_token *token)
{
    bl_span rest = text->rest, first = bl_span_word(&rest);
    bl_span after = rest, second = bl_span_word(&after);
    bool apart = second.length == 0 ||
                 (first.start == text->rest.start && !starts_with_one_of(second, "+-<>=:") &&
                  !bl_span_is(second, "free"));
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++) {
        bool two_words = headings[i].second != NULL;
        if ((two_words ? bl_span_is(second, headings[i].second) : apart) &&
            bl_span_is(first, headings[i].first)) {
            *token = (bl_cplex_token){headings[i].kind, first, true};
            text->rest = two_words ? after : rest;
            /* Gurobi says how lazy the constraints are. */
            if (bl_span_is(first, "lazy") && bl_span_is(bl_span_trimmed(after), "-1 1 2 3")) {
                text->rest.length = 0;
            }
            return true;
        }
    }
    return false;
}

static bl_cplex_token take_relation(bl_span *rest)
{
    size_t length = 1;
    char sense = rest->start[0];
    if (rest->length > 1 && strchr(sense == '=' ? "<=>" : "=", rest->start[1]) != NULL) {
        sense = rest->start[sense == '=' ? 1 : 0];
        length = 2;
    }
    bl_cplex_kind kind = sense == '<'   ? BL_CPLEX_AT_MOST
                         : sense == '>' ? BL_CPLEX_AT_LEAST
                                        : BL_CPLEX_EQUAL;
    return (bl_cplex_token){.kind = kind, .span = bl_span_take(rest, length)};
}

/* The length of the index that a span starts with, such as [a-b] or (1:2); 0 if it is not closed.
 * Only square brackets may hold blanks, since the others are also letters of CPLEX's names. */
static size_t index_length(bl_span rest)
{
    const char *brackets = rest.start[0] == '[' ? "[]" : rest.start[0] == '(' ? "()" : "{}";
    const char *ends = rest.start[0] == '[' ? "<=" : "<= \t";
    size_t depth = 0;
    for (size_t i = 0; i < rest.length && i < LONGEST_INDEX && !strchr(ends, rest.start[i]); i++) {
        depth += rest.start[i] == brackets[0];
        if (rest.start[i] == brackets[1] && --depth == 0) {
            return i + 1;
        }
    }
    return 0;
}

/* A name ends at a blank, an operator or the bracket that closes a quadratic part. */
static bl_span take_name(bl_span *rest)
{
    bl_span after = *rest;
    bl_span_take(&after, 1);
    while (after.length > 0 && !starts_with_one_of(after, " \t\f+-*^:<=>]")) {
        size_t index = starts_with_one_of(after, "[({") ? index_length(after) : 0;
        bl_span_take(&after, index > 0 ? index : 1);
    }
    return bl_span_take(rest, rest->length - after.length);
}

static bl_cplex_token take_token(bl_span *rest)
{
    size_t length = bl_decimal_length(*rest);
    if (length > 0) {
        return (bl_cplex_token){.kind = BL_CPLEX_NUMBER, .span = bl_span_take(rest, length)};
    }
    if (starts_with_one_of(*rest, "<=>")) {
        return take_relation(rest);
    }
    /* A name may hold a comma or a slash, but to start with one would turn "1,5 x" into a product.
     */
    if (starts_with_one_of(*rest, "+-*^:[]/,;.")) {
        bl_cplex_kind kind = starts_with_one_of(*rest, "+-") ? BL_CPLEX_SIGN : BL_CPLEX_SYMBOL;
        return (bl_cplex_token){.kind = kind, .span = bl_span_take(rest, 1)};
    }
    bl_span name = take_name(rest);
    *rest = bl_span_trimmed(*rest);
    if (starts_with_one_of(*rest, ":")) {
        bl_span_take(rest, 1);
        return (bl_cplex_token){.kind = BL_CPLEX_LABEL, .span = name};
    }
    return (bl_cplex_token){
        .kind = bl_span_is(name, "inf infinity") ? BL_CPLEX_NUMBER : BL_CPLEX_NAME, .span = name};
}

bl_cplex_token bl_cplex_next_token(bl_text *text)
{
    bl_cplex_token token;
    bool starts_line = false;
    while ((text->rest = bl_span_trimmed(text->rest)).length == 0) {
        if (!bl_text_next_line(text)) {
            return (bl_cplex_token){BL_CPLEX_NOTHING, text->rest, true};
        }
        text->rest.length = strcspn(text->rest.start, "\\\r\n");
        starts_line = true;
        if (take_heading(text, &token)) {
            return token;
        }
    }
    token = take_token(&text->rest);
    token.starts_line = starts_line;
    return token;
}
