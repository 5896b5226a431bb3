/* The `consult` program that goes with this code when it is a library in another program. */
#ifndef OS_COMPANION_H
#define OS_COMPANION_H

#include "base/arena.h"

/* The one installed with the shared library, else the one on PATH, else NULL. */
const char *companion_path(struct arena *arena);

#endif
