/* Cutting a document into passages that follow its headings and paragraphs. */
#ifndef KNOWLEDGE_CHUNK_H
#define KNOWLEDGE_CHUNK_H

#include <stdint.h>

#include "knowledge/extract.h"

struct chunk {
    const char *text;    /* the document's own, unmarked */
    const char *heading; /* "Setup > Keys", a function's first line, or NULL */
    int64_t page, line;  /* where it starts, counting from 1; 0 where that has no meaning */
};

struct chunks {
    struct chunk *list;
    size_t count;
};

/* Each fits the built-in embedder's window, with its heading. Time grows in step with the text. */
struct chunks chunk_document(struct arena *arena, const struct extracted *document);

#endif
