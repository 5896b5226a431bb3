/* Adding files and directories to the library. */
#ifndef KNOWLEDGE_INGEST_H
#define KNOWLEDGE_INGEST_H

#include "knowledge/library.h"

/* What becomes of a file that is stored already. */
enum if_exists {
    IF_EXISTS_SKIP,    /* nothing, unless it was found in a directory and has changed */
    IF_EXISTS_ALLOW,   /* it is stored again, as another document */
    IF_EXISTS_REPLACE, /* it is read again, and keeps its id */
};

/* By value, and NULL-ended. */
extern const char *const if_exists_names[];

struct ingest {
    const char *const *paths; /* NULL-ended */
    enum if_exists if_exists;
    bool are_uploads; /* the files will not stay, so a document is known by its file's name alone */

    /* A stored document keeps its own where one of these is NULL. */
    const char *folder;
    const json_t *shared; /* true or false */
};

/*
 * Sets the arrays `uploaded`, `skipped`, `removed` and `errors` in `report`, and `stopped` if it
 * was. Each file is stored whole or not at all, and one that cannot be is an entry in `errors`. A
 * failure of the store ends the work, and keeps the files before it.
 */
int ingest_paths(const struct library *library, const struct ingest *request, json_t *report,
                 struct error *err);

#endif
