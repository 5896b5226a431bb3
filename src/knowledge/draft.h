/* A document's text, screened and cut into chunks: the slow work, done before any transaction. */
#ifndef KNOWLEDGE_DRAFT_H
#define KNOWLEDGE_DRAFT_H

#include "knowledge/chunk.h"
#include "knowledge/library.h"
#include "store/documents.h"

struct draft {
    const char *text;
    struct chunks chunks;
    int64_t digest;
    const char *stamp;  /* the file's, from before it was read */
    const char *notice; /* see struct extracted */
    json_t *redacted;   /* [{kind, line}], with `page` for `line` in a file that has pages */
};

/* These two take an arena, so that a batch need not hold all its files at once. */
struct draft draft_of_text(const struct library *library, struct arena *arena,
                           struct extracted source);
int draft_of_file(const struct library *library, struct arena *arena, const char *path,
                  struct draft *draft, struct error *err);

/*
 * Inside a transaction: stores the document, as a new one if its id is 0. Chunks that have come out
 * the same as before are kept, and so are their vectors.
 */
int draft_store(struct store *store, const struct draft *draft, struct document_record *document,
                struct error *err);

#endif
