/* The sections of a document, found by its headings, definitions and pages. */
#ifndef KNOWLEDGE_CHUNK_OUTLINE_H
#define KNOWLEDGE_CHUNK_OUTLINE_H

#include "knowledge/extract.h"

struct section {
    const char *start, *end;
    const char *heading; /* its path, or NULL; valid only during the visit */
    bool has_body;       /* anything besides the heading */
};

/* Visits sections in order. Together they are the whole text. */
void outline_visit(const struct extracted *document,
                   void (*visit)(const struct section *section, void *data), void *data);

#endif
