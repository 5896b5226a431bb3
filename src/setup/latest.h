/*
 * Entries that start the latest release: `npx -y NAME@latest serve`. NAME is only ever that of the
 * npm package that this program came in. A `release` is "NAME@latest". The arena owns all results.
 */
#ifndef SETUP_LATEST_H
#define SETUP_LATEST_H

#include "base/arena.h"
#include "base/error.h"

#define LATEST_WORDS 3 /* before `serve` */

/* The release of the package that this program came in, or NULL if it came in none. */
const char *latest_own_release(struct arena *arena);

/* Fails unless this came in an npm package, npx is here, and the registry has this very package. */
int latest_check(struct arena *arena, struct error *err);

/* The release that a command and its arguments start, or NULL if they are of another kind. */
const char *latest_release_of(const char *const *words);

/* The words before `serve`, with `old_npx` (or NULL) if it still runs. NULL if there is no npx. */
const char **latest_words(struct arena *arena, const char *release, const char *old_npx);

/* The PATH on which those words' npx finds Node.js, or NULL if any will do or they have no npx. */
const char *latest_search_path(struct arena *arena, const char *const *words);

#endif
