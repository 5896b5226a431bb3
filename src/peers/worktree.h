/*
 * A git worktree, on a branch of its own, for one task. consult never removes either.
 *
 * The worker can write anything there, and consult runs outside its sandbox. So git runs no hook
 * and no filter, Git LFS's included: a filter's command can be a script in the tree.
 */
#ifndef PEERS_WORKTREE_H
#define PEERS_WORKTREE_H

#include "base/json.h"

#define WORKTREE_FILES_LISTED 50

struct worktree {
    const char *path; /* its top */
    const char *branch;
    const char *base; /* the commit that it began at */
};

/*
 * Checks out the HEAD of the repository that holds `cwd`, in the home folder. `inside` is set to
 * the place in the worktree that answers to `cwd`. `note` is set to NULL, or to a warning of what
 * the worker will not see: uncommitted changes, or files as a filter would give them. A failure
 * leaves nothing behind.
 */
int worktree_add(struct arena *arena, const char *home, const char *cwd, const char *task_id,
                 struct worktree *worktree, const char **inside, const char **note,
                 struct error *err);

/*
 * Once the worker has ended, commits what it left to the branch. Returns the arena's summary of all
 * since the base: {files:[{path, added, removed}], files_changed, added, removed}. Only the first
 * WORKTREE_FILES_LISTED are listed, and a binary file counts no lines. Repositories that the worker
 * made are moved to the folder PATH.kept, and their files are committed like any other.
 */
json_t *worktree_finish(struct arena *arena, const struct worktree *worktree, const char *message,
                        struct error *err);

/* Removes PATH.kept, unless it holds such a repository. Nothing can be finished after that. */
void worktree_release(struct arena *arena, const struct worktree *worktree);

#endif
