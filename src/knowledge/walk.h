/* The files of a folder that are worth adding as documents. */
#ifndef KNOWLEDGE_WALK_H
#define KNOWLEDGE_WALK_H

#include "context/roots.h"

/*
 * Real paths under `folder`, sorted, as a NULL-ended list: without what git ignores, .env and key
 * files, lock files, or kinds that hold no text. No symlink is followed out of the folder.
 */
const char **walk_folder(struct arena *arena, const struct roots *roots, const char *folder,
                         struct error *err);

#endif
