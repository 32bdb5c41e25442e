/* A text file in memory. */
#ifndef CLI_INPUTS_WHOLE_FILE_H
#define CLI_INPUTS_WHOLE_FILE_H

#include "print.h"

/* Reads a file, gzipped or not, without its byte-order mark. Free `*text` whatever the outcome. */
outcome read_whole_file(const char *path, char **text);

#endif
