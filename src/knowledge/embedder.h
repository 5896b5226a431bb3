/* Turning text into vectors: in this process, or at an endpoint that the user has chosen. */
#ifndef KNOWLEDGE_EMBEDDER_H
#define KNOWLEDGE_EMBEDDER_H

#include "knowledge/library.h"

#define EMBEDDER_QUERY_TIMEOUT_MS 4000

struct embedder;

/*
 * The embedder that the user has set up, owned by the library's arena, or NULL in `*embedder` if
 * there is none. Nothing is loaded or sent yet. One beyond max_privacy_tier is an error.
 */
int embedder_find(const struct library *library, struct embedder **embedder, struct error *err);

/* Stands for the model: vectors are comparable only if this is the same. */
const char *embedder_id(const struct embedder *embedder);

struct vectors {
    float *values; /* `count` rows of `dimensions`, each of length 1 */
    size_t count, dimensions;
};

/* For queries: an endpoint is given a few seconds. The vectors belong to `arena`. */
int embedder_embed(struct embedder *embedder, struct arena *arena, const char *const *texts,
                   size_t count, struct vectors *vectors, struct error *err);

struct text_batch {
    const char *const *texts;
    size_t count;
    int64_t timeout_ms; /* for each request to an endpoint */
    bool *refused; /* marks each text that a working endpoint will not take; NULL to fail instead */
};

/* For stored text. A batch that an endpoint refuses is halved. A refused text's row is zeros. */
int embedder_embed_batch(struct embedder *embedder, struct arena *arena,
                         const struct text_batch *batch, struct vectors *vectors,
                         struct error *err);

#endif
