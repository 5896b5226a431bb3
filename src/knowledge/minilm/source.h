/*
 * Getting the embedder's files from the web or a folder. A `pin` is an entry of data/embedder.json:
 * a file's path at its source, its size and its SHA-256. No other content is accepted. The
 * caller must have loaded libcrypto.
 */
#ifndef KNOWLEDGE_MINILM_SOURCE_H
#define KNOWLEDGE_MINILM_SOURCE_H

#include "knowledge/library.h"

struct source {
    const struct library *library; /* for its arena, its progress and its stop */
    const char *folder;            /* if set, nothing is downloaded */
    const char *repository_url;    /* where the model's paths begin */
    const char *index_url;         /* a Python package index */
};

/* Whether the file is there, with the pinned content. */
bool source_matches(const json_t *pin, const char *path);

/* Each of these writes the file `to`, which the caller removes after a failure. */
int source_get_model_file(const struct source *source, const json_t *pin, const char *to,
                          struct error *err);

/* `pins` has the `wheel`, and the `library` inside it. */
int source_get_runtime(const struct source *source, const json_t *pins, const char *to,
                       struct error *err);

#endif
