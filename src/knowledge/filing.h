/* Stored documents by their ids: finding, moving and deleting them. */
#ifndef KNOWLEDGE_FILING_H
#define KNOWLEDGE_FILING_H

#include "knowledge/library.h"
#include "store/documents.h"

/* An id as callers see it: a new string of digits. */
json_t *filing_id(int64_t id);

/* `id` is a string or a number. Another project's document gets the same error as none. */
int filing_find(const struct library *library, const json_t *id, struct document_record *document,
                struct error *err);

/* The name to store for a folder that a caller gave: NULL for none, which "/" stands for. */
int filing_folder(struct arena *arena, const char *given, const char **folder, struct error *err);

/* `moves` is [{documentId, folder}]. All are made, or none. */
int filing_move(const struct library *library, const json_t *moves, struct error *err);

/* Like a move, this is refused to an agent if the document is another project's. */
int filing_delete(const struct library *library, const json_t *id, struct error *err);

#endif
