/* The chunks that one search can see, and the evidence that it gathers for each. */
#ifndef KNOWLEDGE_SEARCH_SCOPE_H
#define KNOWLEDGE_SEARCH_SCOPE_H

#include "knowledge/library.h"

struct candidate {
    int64_t id, document_id, position;
    bool wanted;     /* its document passes the filter */
    double evidence; /* 1 is about what one mention of a word found nowhere else is worth */
};

struct scope {
    struct candidate *chunks; /* by id; unwanted ones too, since they show how rare a word is */
    size_t chunk_count, document_count;
    int64_t *wanted; /* the ids of the documents that pass the filter, in order */
    size_t wanted_count;
};

/* `filter` is as in `struct search`. The scope belongs to `arena`. */
int scope_read(const struct library *library, struct arena *arena, const json_t *filter,
               struct scope *scope, struct error *err);

/* NULL for a chunk of another project. */
struct candidate *scope_find(const struct scope *scope, int64_t chunk_id);

#endif
