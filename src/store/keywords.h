/* The keyword index, and the rest of what a search reads. */
#ifndef STORE_KEYWORDS_H
#define STORE_KEYWORDS_H

#include "base/json.h"
#include "store/store.h"

/* `label` (of the title and heading) and `body` are terms with spaces between them. */
int keywords_add(struct store *store, int64_t chunk_id, const char *label, const char *body,
                 struct error *err);

/* A term's presence in one chunk. */
struct posting {
    int64_t chunk_id;
    int in_label, in_body; /* how many times */
    int length;            /* of the chunk, in terms */
};

/* Visits the chunks of every project that hold the term's stem, by id, while `visit` is true. */
int keywords_each(struct store *store, const char *term,
                  bool (*visit)(void *data, const struct posting *), void *data, struct error *err);

/* [{id, title, folder}] for the project's documents and the shared ones, by id. */
json_t *keywords_documents(struct store *store, struct arena *arena, const char *project,
                           struct error *err);

/* A document's chunks are stored in one transaction, so their ids follow one another. */
struct chunk_span {
    int64_t first_id, document_id, count;
};

/* Appends a `struct chunk_span` for each of those documents that has chunks, by `first_id`. */
int keywords_spans(struct store *store, const char *project, struct buf *spans, struct error *err);

/* [{document_id, title, position, heading, page, line, text}], or [] if the chunk has gone. */
json_t *keywords_passage(struct store *store, struct arena *arena, int64_t chunk_id,
                         struct error *err);

#endif
