/* Removing the documents whose files are no longer part of a directory. */
#ifndef KNOWLEDGE_PRUNE_H
#define KNOWLEDGE_PRUNE_H

#include "knowledge/library.h"

/*
 * Deletes the project's documents under `directory` that have gone or are now ignored, given the
 * `files` that a walk has just found there. One that merely cannot be read stays, and so does an
 * ignored one that was added by name. Each is added to the array `removed` as {documentId,
 * sourcePath, reason}.
 */
int prune_directory(const struct library *library, const char *directory, const char *const *files,
                    json_t *removed, struct error *err);

#endif
