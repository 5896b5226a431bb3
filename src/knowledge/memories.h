/* Memories: short notes that have no file, and are searched with the documents. */
#ifndef KNOWLEDGE_MEMORIES_H
#define KNOWLEDGE_MEMORIES_H

#include "knowledge/library.h"
#include "store/documents.h"

/* NULL-ended. */
extern const char *const memory_categories[];

/*
 * Takes the title, content, category and shared of `memory`, and leaves it as it was stored. The
 * secrets that were taken out are added to the array `redacted`.
 */
int memories_add(const struct library *library, struct document_record *memory, json_t *redacted,
                 struct error *err);

#endif
