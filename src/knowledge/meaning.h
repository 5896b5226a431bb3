/* The vectors of stored chunks: making those that are missing, and finding the nearest. */
#ifndef KNOWLEDGE_MEANING_H
#define KNOWLEDGE_MEANING_H

#include "knowledge/embedder.h"
#include "store/vectors_index.h"

/* How many of the chunks that the library can see have no vector of this embedder's. */
int meaning_missing(const struct library *library, const struct embedder *embedder, int64_t *count,
                    struct error *err);

/*
 * Embeds those, for at most `patience_ms` (0 for no limit), storing each batch as it is made, so
 * that it can be stopped at any time and taken up again. No transaction spans the embedding. It
 * returns at once if another process is already at it. A chunk that the embedder refuses is
 * passed over, and does not count as missing until the next day.
 */
int meaning_catch_up(const struct library *library, struct embedder *embedder, int64_t patience_ms,
                     struct error *err);

/*
 * Up to `*count` chunks, nearest first, from among the documents whose ids are in the sorted list
 * `documents`. `*count` becomes the number found. A chunk that has been deleted is never one.
 * A query of another length than the stored vectors is an error, and makes them count as missing.
 */
int meaning_nearest(const struct library *library, const struct embedder *embedder,
                    const struct vectors *query, const int64_t *documents, size_t document_count,
                    struct neighbour *found, size_t *count, struct error *err);

#endif
