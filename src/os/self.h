/* Where this program is, for others that must start it. In a library, that is its companion. */
#ifndef OS_SELF_H
#define OS_SELF_H

#include <stdbool.h>

#include "base/arena.h"

/* This program's file, with every link resolved, or NULL if it is gone. */
const char *self_file(struct arena *arena);

/*
 * An absolute path that starts this program, or NULL if it is gone. Where it can, it gives a path
 * that outlasts an upgrade: the Python package's script, or a package manager's link, called
 * `name`.
 */
const char *self_path(struct arena *arena, const char *name);

/* Whether it runs from a package manager's cache or store, where no path to it lasts. */
bool self_is_passing(struct arena *arena);

#endif
