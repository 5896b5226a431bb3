#include "context/git_layout.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "base/str.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"

/* What follows `prefix` in a one-line file of git's, or NULL. */
static const char *read_line(struct arena *arena, const char *folder, const char *name,
                             const char *prefix)
{
    char *line = file_head(arena, path_join(arena, folder, name), PATH_MAX);
    line[strcspn(line, "\r\n")] = '\0';
    return *line && str_starts(line, prefix) ? line + strlen(prefix) : NULL;
}

/* The real path that such a file points to, or NULL. */
static const char *follow(struct arena *arena, const char *folder, const char *name,
                          const char *prefix)
{
    const char *path = read_line(arena, folder, name, prefix);
    return path ? path_real(arena, *path == '/' ? path : path_join(arena, folder, path)) : NULL;
}

const char *git_find_top(struct arena *arena, const char *folder)
{
    for (;; folder = path_parent(arena, folder)) {
        struct stat info;
        if (lstat(path_join(arena, folder, ".git"), &info) == 0)
            return folder;
        if (str_eq(folder, "/"))
            return NULL;
    }
}

const char *git_dir_of(struct arena *arena, const char *top)
{
    const char *entry = path_join(arena, top, ".git");
    return file_is_folder(entry) ? path_real(arena, entry) : follow(arena, top, ".git", "gitdir: ");
}

const char *git_common_dir(struct arena *arena, const char *git_dir)
{
    return file_exists(path_join(arena, git_dir, "commondir"))
               ? follow(arena, git_dir, "commondir", "")
               : git_dir;
}

bool git_is_linked_worktree(struct arena *arena, const char *top, const char *git_dir)
{
    return str_eq(path_name(path_parent(arena, git_dir)), "worktrees") &&
           str_eq(follow(arena, git_dir, "gitdir", ""), path_join(arena, top, ".git"));
}

/* A worktree counts as its repository only if that points back, since any folder can claim to. */
static const char *repository_of(struct arena *arena, const char *top)
{
    const char *git_dir = git_dir_of(arena, top);
    const char *common = git_dir && git_is_linked_worktree(arena, top, git_dir)
                             ? git_common_dir(arena, git_dir)
                             : NULL;
    if (!common || !path_within(git_dir, common))
        return top;
    return str_eq(path_name(common), ".git") ? path_parent(arena, common) : common;
}

const char *git_project(struct arena *arena, const char *folder)
{
    const char *top = git_find_top(arena, folder), *home = env_user_home(arena);
    home = home ? path_real(arena, home) : NULL;
    bool is_above_home = top && home && path_within(home, top) && path_within(folder, home);
    return !top || is_above_home || str_eq(top, "/") ? NULL : repository_of(arena, top);
}

const char *git_branch_at(struct arena *arena, const char *folder)
{
    const char *top = git_find_top(arena, folder);
    const char *git_dir = top ? git_dir_of(arena, top) : NULL;
    const char *branch = git_dir ? read_line(arena, git_dir, "HEAD", "ref: refs/heads/") : NULL;
    return str_eq(branch, ".invalid") ? NULL : branch; /* a reftable keeps the name elsewhere */
}
