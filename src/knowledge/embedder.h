/* Turning text into vectors: in this process, or at an endpoint that the user has chosen. */
#ifndef KNOWLEDGE_EMBEDDER_H
#define KNOWLEDGE_EMBEDDER_H

#include "knowledge/library.h"

struct embedder;

/*
 * The embedder that the user has set up, owned by the library's arena, or NULL in `*embedder` if
 * there is none. Nothing is loaded or called yet. One beyond max_privacy_tier is an error.
 */
int embedder_find(const struct library *library, struct embedder **embedder, struct error *err);

/* Stands for the model: vectors are comparable only if this is the same. */
const char *embedder_id(const struct embedder *embedder);

struct vectors {
    float *values; /* `count` rows of `dimensions`, each of length 1 */
    size_t count, dimensions;
};

/* The vectors belong to `arena`. A batch that an endpoint refuses for its size is halved. */
int embedder_embed(struct embedder *embedder, struct arena *arena, const char *const *texts,
                   size_t count, struct vectors *vectors, struct error *err);

#endif
