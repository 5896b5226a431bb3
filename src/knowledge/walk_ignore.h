/* The patterns of .gitignore files, for folders that git cannot be asked about. */
#ifndef KNOWLEDGE_WALK_IGNORE_H
#define KNOWLEDGE_WALK_IGNORE_H

#include <stdbool.h>

#include "base/arena.h"

/* NULL ignores nothing. */
struct ignore;

/* `outer`, overridden by the .gitignore in `folder` if there is one. */
const struct ignore *ignore_load(struct arena *arena, const struct ignore *outer,
                                 const char *folder);

/* `path` lies under every folder that was loaded. */
bool ignore_matches(const struct ignore *rules, const char *path, bool is_folder);

#endif
