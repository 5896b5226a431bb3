/* The other names that the program is installed under, which the tools that it replaces had. */
#ifndef CLI_LINK_NAME_H
#define CLI_LINK_NAME_H

#include "base/arena.h"

/* From main()'s argv to the arguments that mean the same to `consult`. Both are NULL-ended. */
const char *const *link_name_expand(struct arena *arena, const char *const *argv);

#endif
