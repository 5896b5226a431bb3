/* A git worktree, on a branch of its own, for one task. consult never removes either. */
#ifndef PEERS_WORKTREE_H
#define PEERS_WORKTREE_H

#include "base/json.h"

struct worktree {
    const char *path; /* its top */
    const char *branch;
    const char *base; /* the commit that it began at */
};

/*
 * Checks out the HEAD of the repository that holds `cwd`, in the home folder. `inside` is set to the
 * place in the worktree that answers to `cwd`. `note` is set to NULL, or to a warning that the
 * repository has uncommitted changes, which the worker will not see.
 */
int worktree_add(struct arena *arena, const char *home, const char *cwd, const char *task_id,
                 struct worktree *worktree, const char **inside, const char **note,
                 struct error *err);

/*
 * Once the worker has ended, commits what it left to the branch. Returns the arena's summary of all
 * since the base: {files:[{path, added, removed}], files_changed, added, removed}.
 */
json_t *worktree_finish(struct arena *arena, const struct worktree *worktree, const char *message,
                        struct error *err);

#endif
