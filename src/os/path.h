/* File names. */
#ifndef OS_PATH_H
#define OS_PATH_H

#include <stdbool.h>

#include "base/arena.h"

const char *path_join(struct arena *arena, const char *folder, const char *name);

/* Expands a leading `~/`, and takes a relative path from `base`, or else the working directory. */
const char *path_absolute(struct arena *arena, const char *base, const char *path);

/* The path with every symlink and `..` resolved, or NULL with errno set. */
const char *path_real(struct arena *arena, const char *path);

const char *path_parent(struct arena *arena, const char *path);

/* What follows the last slash. */
const char *path_name(const char *path);

/* Whether `path` is `folder` or lies under it. Both must be resolved. */
bool path_within(const char *path, const char *folder);

/* The path for people to read, with the user's home directory as `~`. */
const char *path_display(struct arena *arena, const char *path);

#endif
