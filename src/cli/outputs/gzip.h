/* A gzip stream that can be saved and go on. Text is compressed in blocks of one size that do not
 * refer to each other, so the bytes do not depend on where a run stopped. */
#ifndef CLI_OUTPUTS_GZIP_H
#define CLI_OUTPUTS_GZIP_H

#include "saved_results.h"

typedef struct gzip_stream gzip_stream;
typedef void byte_sink(void *data, const void *bytes, size_t size);

gzip_stream *new_gzip(byte_sink *sink, void *data);
void write_gzip(gzip_stream *gzip, const char *bytes, size_t size);
void end_gzip(gzip_stream *gzip);
void transfer_gzip(gzip_stream *gzip, archive *saved);

#endif
