/* Files that belong to the user or to another program, which may be writing them too. */
#ifndef OS_USER_FILE_H
#define OS_USER_FILE_H

#include <stdbool.h>

#include "base/arena.h"
#include "base/error.h"

/* A file as it was when it was read. */
struct user_file {
    const char *target; /* where its symlinks lead, whether or not anything is there */
    bool exists;
    bool read_only; /* by its mode, even for a user who could write it regardless */
    const char *bytes;
    size_t length;
};

enum {
    USER_FILE_CHANGED = 1
};

/* A file that is absent is read as empty. */
int user_file_read(struct arena *arena, const char *path, size_t limit, struct user_file *file,
                   struct error *err);

/*
 * Replaces the file in one step, keeping its mode and owner; NULL `bytes` removes it. If it is no
 * longer what was read, this gives USER_FILE_CHANGED and does nothing. Where a new file could not
 * stand in for the old (hard links, a bind mount, another's file), it is overwritten instead.
 */
int user_file_replace(struct arena *arena, const struct user_file *file, const char *bytes,
                      size_t length, struct error *err);

/* These remove a file, and a folder if it is empty. It is no fault if they cannot. */
void user_file_discard(const char *path);
void user_file_discard_folder(const char *path);

/* $XDG_CONFIG_HOME, or ~/.config. */
const char *user_file_xdg_folder(struct arena *arena);

#endif
