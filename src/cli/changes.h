/* --bound and --fraction-of-optimum. */
#ifndef CLI_CHANGES_H
#define CLI_CHANGES_H

#include "request.h"

/* Replaces the body by the one that the options ask for, if they ask for another. */
outcome change_body(const request *asked, billiard_body **body);

#endif
