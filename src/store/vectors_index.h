/*
 * Finding the nearest vectors. Each has a coarse copy, a byte a dimension, packed with many others
 * into a block. A search scans the blocks for a shortlist, and ranks that by the exact vectors.
 */
#ifndef STORE_VECTORS_INDEX_H
#define STORE_VECTORS_INDEX_H

#include "store/vectors.h"

/* With more, the scan's 32-bit sums could overflow. */
#define VECTORS_MOST_DIMENSIONS 8192

struct neighbour {
    int64_t chunk_id;
    double similarity; /* the cosine */
};

struct vector_query {
    const float *values;      /* of length 1, and of the space's dimensions */
    const int64_t *documents; /* sorted ids: only their chunks are ranked */
    size_t document_count;
};

/* Up to `*count` chunks, nearest first. `*count` becomes the number found. */
int vectors_nearest(struct store *store, const struct vector_space *space,
                    const struct vector_query *query, struct neighbour *found, size_t *count,
                    struct error *err);

/* Whether enough vectors are loose to fill a block. Loose ones are found too, but more slowly. */
int vectors_need_packing(struct store *store, const struct vector_space *space, bool *needed,
                         struct error *err);

/* Packs loose vectors, a few thousand at most. Call it in a transaction. */
int vectors_pack(struct store *store, const struct vector_space *space, struct error *err);

#endif
