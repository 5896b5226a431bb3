/* The files of a repository as its index has them, which is what `git commit` would take. */
#ifndef CONTEXT_STAGED_H
#define CONTEXT_STAGED_H

#include "context/git.h"

/*
 * The repository with the index that git would use. That is $GIT_INDEX_FILE in a hook of
 * `git commit -a` or of a partial commit. An index with unresolved conflicts is refused.
 */
const struct git *staged_open(const struct git *git, struct error *err);

/*
 * What it takes to read any staged file after the index has changed or gone: the id `from`, and
 * the object of each file that differs from it. The arena owns it.
 */
json_t *staged_snapshot(const struct git *git, const char *from, struct error *err);

/* Git's output of a file in the index, or NULL if that has none or it is over `limit` bytes. */
const struct process_result *staged_read(const struct git *git, const char *path, size_t limit);

/* The text of a file under `folder` as it was in a snapshot, or NULL. */
const char *staged_text(struct arena *arena, const char *folder, const json_t *snapshot,
                        const char *path, size_t limit);

#endif
