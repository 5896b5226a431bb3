/* One project's view of the stored documents and memories: its own, and those that are shared. */
#ifndef KNOWLEDGE_LIBRARY_H
#define KNOWLEDGE_LIBRARY_H

#include <stdatomic.h>

#include "catalog/catalog.h"
#include "context/roots.h"
#include "store/store.h"

/* It lives for one operation, on one thread. The arena owns whatever its functions return. */
struct library {
    struct arena *arena;
    struct catalog *catalog;
    struct store *store;
    const struct roots *roots; /* NULL when the caller is the user */
    const char *project;       /* from library_project() */

    /* Each may be NULL. Long work ends soon after `*stop` is not 0, keeping what it has done. */
    const atomic_int *stop;
    void (*on_progress)(void *data, size_t done, size_t total, const char *message);
    void *data;
};

bool library_is_stopped(const struct library *library);

/* Tells `on_progress`, if there is one. */
void library_progress(const struct library *library, size_t done, size_t total, const char *format,
                      ...) PRINTF(4);

/* The project that a folder belongs to: its git repository, with all its worktrees, or itself. */
const char *library_project(struct arena *arena, const char *folder);

#endif
