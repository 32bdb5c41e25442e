#include "gzip.h"

#include "allocate.h"
#include <endian.h>
#include <string.h>
#include <zlib.h>

enum { BLOCK = 65536 };

struct gzip_stream {
    uint64_t length, checksum; /* Of all the text so far. */
    unsigned char waiting[BLOCK];
    unsigned char packed[2 * BLOCK];
    z_stream deflater;
    byte_sink *sink;
    void *data;
};

static void *allocate_for_zlib(void *data, unsigned count, unsigned size)
{
    (void)data;
    return allocate(count, size);
}

static void keep_until_exit(void *data, void *memory) { (void)data, (void)memory; }

gzip_stream *new_gzip(byte_sink *sink, void *data)
{
    gzip_stream *gzip = NEW(gzip_stream, 1);
    gzip->sink = sink;
    gzip->data = data;
    gzip->deflater = (z_stream){.zalloc = allocate_for_zlib, .zfree = keep_until_exit};
    /* Random digits hold no repeats, so searching for them would be slower and no smaller. */
    (void)deflateInit2(&gzip->deflater, 1, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_HUFFMAN_ONLY);
    return gzip;
}

/* Compresses the last `size` bytes of the text, which are waiting. */
static void pack(gzip_stream *gzip, size_t size, int flush)
{
    /* Deflated, with no name and no time, from Unix. */
    static const unsigned char header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    if (gzip->length == size) {
        gzip->sink(gzip->data, header, sizeof header);
    }
    z_stream *deflater = &gzip->deflater;
    (void)deflateReset(deflater);
    deflater->next_in = gzip->waiting;
    deflater->avail_in = (unsigned)size;
    deflater->next_out = gzip->packed;
    deflater->avail_out = sizeof gzip->packed;
    (void)deflate(deflater, flush);
    gzip->checksum = crc32_z(gzip->checksum, gzip->waiting, size);
    gzip->sink(gzip->data, gzip->packed, sizeof gzip->packed - deflater->avail_out);
}

void write_gzip(gzip_stream *gzip, const char *bytes, size_t size)
{
    while (size > 0) {
        size_t held = gzip->length % BLOCK;
        size_t taken = size < BLOCK - held ? size : BLOCK - held;
        memcpy(gzip->waiting + held, bytes, taken);
        gzip->length += taken;
        bytes += taken;
        size -= taken;
        if (held + taken == BLOCK) {
            pack(gzip, BLOCK, Z_SYNC_FLUSH);
        }
    }
}

void end_gzip(gzip_stream *gzip)
{
    pack(gzip, gzip->length % BLOCK, Z_FINISH);
    uint32_t trailer[] = {htole32((uint32_t)gzip->checksum), htole32((uint32_t)gzip->length)};
    gzip->sink(gzip->data, trailer, sizeof trailer);
}

void transfer_gzip(gzip_stream *gzip, archive *saved)
{
    TRANSFER(saved, gzip->length);
    TRANSFER(saved, gzip->checksum);
    transfer(saved, gzip->waiting, gzip->length % BLOCK);
}
