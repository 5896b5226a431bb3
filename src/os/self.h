/* Where this program is, for others that must start it. */
#ifndef OS_SELF_H
#define OS_SELF_H

#include "base/arena.h"

/*
 * An absolute path to this program, or NULL if it is gone. That is the path by which it was
 * started, if that ends in `name`: a package manager's link outlasts the version that it leads to.
 */
const char *self_path(struct arena *arena, const char *name);

#endif
