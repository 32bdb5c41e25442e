/* The BODY of a command line: a file or a built-in. */
#ifndef CLI_BODIES_H
#define CLI_BODIES_H

#include "request.h"

/* Makes the body, with the changes that the options ask for. Free it whatever the outcome. */
outcome load_body(const request *asked, billiard_body **body);

/* Says so on standard error if the body meets some of its rows only to a tolerance. */
void mention_forgiven_rows(const request *asked, const billiard_body *body);

/* Loads the body, uses it and frees it. */
outcome with_body(const request *asked, outcome (*use)(const request *, const billiard_body *));

/* Prints the part of the help on bodies. */
void print_bodies(void);

#endif
