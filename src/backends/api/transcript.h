/*
 * Anthropic may pause a turn that is searching, and goes on only if it is sent back every block of
 * that turn as it was. This puts the blocks together again from a stream's deltas.
 */
#ifndef BACKENDS_API_TRANSCRIPT_H
#define BACKENDS_API_TRANSCRIPT_H

#include "base/json.h"

/* Start from `{0}`. */
struct transcript {
    json_t *blocks;
    struct buf text, thinking, signature, input; /* what deltas have added to the last block */
    size_t bytes;                                /* roughly how much is held */
};

void transcript_add_block(struct transcript *transcript, const json_t *block);
void transcript_add_delta(struct transcript *transcript, const json_t *delta);

/* A JSON array of the blocks in `earlier` (the same, or NULL), and then this turn's. */
const char *transcript_finish(struct transcript *transcript, struct arena *arena,
                              const char *earlier);

void transcript_release(struct transcript *transcript);

#endif
