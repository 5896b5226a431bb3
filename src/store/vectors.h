/* The vectors of chunks, by the model that made them, and the chunks that still lack one. */
#ifndef STORE_VECTORS_H
#define STORE_VECTORS_H

#include "base/json.h"
#include "store/store.h"

/* The vectors of one model and one length. */
struct vector_space {
    int64_t id;        /* 0 if there is none */
    size_t dimensions; /* 0 until it has had a vector */
    int64_t used_ms;
};

/* The space in which `model` was last used. */
int vectors_find_space(struct store *store, const char *model, struct vector_space *space,
                       struct error *err);

/*
 * Puts the space of that length in force, making it if need be. A length of 0 stands for one not
 * yet known. It also frees any space that has been idle for a week, if this one has all its chunks.
 * Call it in a transaction.
 */
int vectors_use_space(struct store *store, const char *model, size_t dimensions,
                      struct vector_space *space, struct error *err);

/* How many of the chunks that `project` can see are waiting for a vector. */
int vectors_count_waiting(struct store *store, const struct vector_space *space,
                          const char *project, int64_t *count, struct error *err);

/* Up to `limit` of those, in order from the id `after`: [{id, title, heading, text}]. */
json_t *vectors_waiting(struct store *store, struct arena *arena, const struct vector_space *space,
                        const char *project, int64_t after, size_t limit, struct error *err);

/* Does nothing if the chunk has gone or has a vector. Call it in a transaction. */
int vectors_put(struct store *store, const struct vector_space *space, int64_t chunk_id,
                const float *values, struct error *err);

/* The chunk does not count as waiting for the next day. */
int vectors_postpone(struct store *store, const struct vector_space *space, int64_t chunk_id,
                     struct error *err);

#endif
