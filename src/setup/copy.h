/*
 * The copy of consult in `program/` of the home folder. It is what hosts start when consult itself
 * runs from a place that does not last, such as the cache of npx or uvx.
 */
#ifndef SETUP_COPY_H
#define SETUP_COPY_H

#include "base/arena.h"
#include "base/error.h"

/* Where its program is, or would be. */
const char *copy_program(struct arena *arena, const char *home);

/* Makes or renews it from the program `source`, with the libraries that its package carries. */
int copy_make(struct arena *arena, const char *source, const char *home, struct error *err);

void copy_discard(struct arena *arena, const char *home);

#endif
