/* The `consult` program that goes with this code when it is a library in another program. */
#ifndef OS_COMPANION_H
#define OS_COMPANION_H

#include <stdbool.h>

#include "base/arena.h"

/* Says that this process is that program. To be called before it has a second thread. */
void companion_declare_self(void);
bool companion_is_self(void);

/* The one installed with the shared library, else the one on PATH, else NULL. */
const char *companion_path(struct arena *arena);

#endif
