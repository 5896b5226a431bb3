/*
 * The database that all of a user's consult processes share: consult.db in the home folder, in WAL
 * mode. A connection is used by one thread at a time. No transaction spans a network wait.
 */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

struct store;

/* Creates the folder and the database if need be, and brings an older one up to date. */
struct store *store_open(const char *home, struct error *err);

/* The same for a caller that keeps another program waiting: it waits about a second for a lock. */
struct store *store_open_briefly(const char *home, struct error *err);

/* NULL is allowed. */
void store_close(struct store *store);

/* False once its file has been deleted or replaced, or upgraded by a newer consult. */
bool store_is_current(struct store *store);

/* A number that differs after any other connection has committed. */
int store_data_version(struct store *store, int64_t *version, struct error *err);

/* Takes the write lock at once, so that what is read stays true until store_end(). */
int store_begin(struct store *store, struct error *err);

/* The same, but fails rather than wait for another writer. */
int store_try_begin(struct store *store, struct error *err);

/* Commits if `status` is 0, and otherwise rolls back. Returns 0 only if it committed. */
int store_end(struct store *store, int status, struct error *err);

/* Reads the whole database, and fails if any of it is damaged. */
int store_check(struct store *store, struct error *err);

/* Gives the space of deleted text back to the file system. */
int store_compact(struct store *store, struct error *err);

#endif
