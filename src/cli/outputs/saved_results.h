/* The bytes of the command's checkpoint. One function for each part both saves and restores it. */
#ifndef CLI_OUTPUTS_SAVED_RESULTS_H
#define CLI_OUTPUTS_SAVED_RESULTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    bool restoring;
    const char *next, *end; /* What is left to restore from. */
    int descriptor;         /* What to save to. */
    uint64_t checksum;      /* Of what has been saved. */
    int error;              /* The first failure's errno; nothing is transferred after it. */
} archive;

void transfer(archive *saved, void *bytes, size_t size);
#define TRANSFER(saved, object) transfer(saved, &(object), sizeof(object))

/* Transfers bytes with their count. Restored ones are not copied: they lie in the archive. */
void transfer_counted(archive *saved, const char **bytes, uint64_t *size);

#endif
