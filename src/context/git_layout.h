/* What a repository's files say of it, read without running git. Folders must be resolved. */
#ifndef CONTEXT_GIT_LAYOUT_H
#define CONTEXT_GIT_LAYOUT_H

#include <stdbool.h>

#include "base/arena.h"

/* The top of the working tree that holds `folder`, or NULL. */
const char *git_find_top(struct arena *arena, const char *folder);

/* The folder that the .git of a working tree is or leads to, or NULL. */
const char *git_dir_of(struct arena *arena, const char *top);

/* The folder that has the history: for a linked worktree, its main repository's. May be NULL. */
const char *git_common_dir(struct arena *arena, const char *git_dir);

/* Only someone who can write to the main repository can make it point back at a worktree. */
bool git_is_linked_worktree(struct arena *arena, const char *top, const char *git_dir);

/*
 * The main folder of the repository that holds `folder`, the same for all its worktrees; or NULL.
 * A repository of dotfiles in the home directory does not make all that is under it one project.
 */
const char *git_project(struct arena *arena, const char *folder);

/* The branch that is checked out there, or NULL. */
const char *git_branch_at(struct arena *arena, const char *folder);

#endif
