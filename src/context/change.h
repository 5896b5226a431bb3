/* The work in a repository that awaits review, file by file. */
#ifndef CONTEXT_CHANGE_H
#define CONTEXT_CHANGE_H

#include "context/git.h"

#define CHANGE_FILE_COUNT_LIMIT 1000
#define CHANGE_FILE_LIMIT (4 * MIB)
#define CHANGE_LIMIT (32 * MIB)

/*
 * How the working tree, new files included, differs from HEAD or, given `base`, from their merge
 * base. `exclude` is a NULL-ended list of gitignore patterns. The arena owns the result:
 *
 *   files    [{file, status, old_file, text}]. `status` is added, changed, renamed or deleted.
 *            `text` is every line of both versions, each led by ' ', '+' or '-'. It is empty when
 *            only the name or the mode has changed.
 *   skipped  [{file, reason, unread}]. `unread` marks what should have been reviewed but cannot be.
 *
 * Paths are relative to `git->visible`.
 */
json_t *change_load(const struct git *git, const char *base, const char *const *exclude,
                    struct error *err);

/* Whether a package manager wrote it, going by its name. */
bool change_is_lock_file(const char *path);

#endif
