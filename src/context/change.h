/* The work in a repository that awaits review, file by file. */
#ifndef CONTEXT_CHANGE_H
#define CONTEXT_CHANGE_H

#include "context/git.h"

#define CHANGE_FILE_COUNT_LIMIT 1000
#define CHANGE_FILE_LIMIT (4 * MIB)
#define CHANGE_LIMIT (32 * MIB)

struct change_scope {
    const char *base;           /* NULL for HEAD; otherwise its merge base with HEAD is meant */
    const char *const *exclude; /* gitignore patterns, NULL-ended */
    bool is_staged;             /* the index, in place of the working tree and its new files */
};

/*
 * How the work differs from its base. The arena owns the result:
 *
 *   files    [{file, status, old_file, text}]. `status` is added, changed, renamed or deleted.
 *            `text` is every line of both versions, each led by ' ', '+' or '-'. It is empty when
 *            only the name or the mode has changed.
 *   skipped  [{file, reason, unread}]. `unread` marks what should have been reviewed but cannot be.
 *   staged   for the index only, its staged_snapshot()
 *
 * Paths are relative to `git->visible`.
 */
json_t *change_load(const struct git *git, const struct change_scope *scope, struct error *err);

/* Whether a package manager wrote it, going by its name. */
bool change_is_lock_file(const char *path);

#endif
