#include "peers/worktree.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/list.h"
#include "base/str.h"
#include "context/git.h"
#include "context/git_layout.h"
#include "os/file.h"
#include "os/path.h"

#define LIST_LIMIT (64 * MIB)

/* Beside the worktree, and so out of the worker's reach. */
static const char *kept_folder(struct arena *arena, const struct worktree *worktree)
{
    return arena_printf(arena, "%s.kept", worktree->path);
}

/* The worktree's .git file as git wrote it, which is the only way back to the repository. */
static const char *kept_link(struct arena *arena, const struct worktree *worktree)
{
    return path_join(arena, kept_folder(arena, worktree), "link");
}

void worktree_release(struct arena *arena, const struct worktree *worktree)
{
    unlink(kept_link(arena, worktree));
    rmdir(kept_folder(arena, worktree));
}

static int copy_link(const char *from, const char *to, struct error *err)
{
    struct buf bytes = {0};
    int status = file_read(from, PATH_MAX, &bytes, err);
    if (status == 0)
        status = file_write(to, buf_text(&bytes), bytes.length, err);
    buf_release(&bytes);
    return status;
}

/* The commit that a name stands for, or "". */
static const char *commit_of(const struct git *git, const char *name, struct error *err)
{
    const char *commit = arena_printf(git->arena, "%s^{commit}", name);
    return git_line(git, LIST("rev-parse", "--quiet", "--verify", commit), err);
}

static int find_note(const struct git *git, const char *base, const char **note, struct error *err)
{
    const struct process_result *changes = git_run(
        git, LIST("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty"),
        LIST_LIMIT, err);
    const char *filtered =
        changes ? git_line(git, LIST("grep", "-l", "filter=", base, "--", ".gitattributes"), err)
                : NULL;
    if (!filtered)
        return -1;
    struct buf text = {0};
    if (changes->output_length)
        buf_puts(&text, "The repository has uncommitted changes, which the worker will not see.");
    if (*filtered) {
        buf_separate(&text, " ");
        buf_puts(&text, "Git's filters do not run in the worktree: the worker sees files as they "
                        "are stored, such as Git LFS pointers, and its own are committed as is.");
    }
    *note = text.length ? buf_finish(&text, git->arena) : NULL;
    return 0;
}

/* HEAD may lack the folder, or have a link in its place that leads out of the worktree. */
static int make_inside(struct arena *arena, const char *inside, struct error *err)
{
    const char *there = inside;
    while (!file_exists(there))
        there = path_parent(arena, there);
    if (!file_is_folder(there) || !str_eq(path_real(arena, there), there))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "In the last commit, %s is not a folder. Commit it, or choose another "
                         "cwd.",
                         path_name(there));
    return file_make_folder(inside, err);
}

static int check_out(const struct git *repository, const struct worktree *worktree,
                     const char *inside, struct error *err)
{
    struct arena *arena = repository->arena;
    const char *link = path_join(arena, worktree->path, ".git");
    if (!git_change(repository,
                    LIST("worktree", "add", "--no-checkout", worktree->path, worktree->branch),
                    err) ||
        file_make_folder(kept_folder(arena, worktree), err) < 0 ||
        copy_link(link, kept_link(arena, worktree), err) < 0)
        return -1;
    /* Opened afresh, as the settings, and so the filters, can differ by branch. */
    const struct git *git = git_open(arena, NULL, worktree->path, err);
    if (!git || !git_change(git, LIST("reset", "--hard", "--no-recurse-submodules"), err))
        return -1;
    return make_inside(arena, inside, err);
}

static void undo(const struct git *repository, const struct worktree *worktree)
{
    struct error ignored;
    git_change(repository, LIST("worktree", "remove", "--force", worktree->path), &ignored);
    git_change(repository, LIST("branch", "-D", worktree->branch), &ignored);
    worktree_release(repository->arena, worktree);
}

/* A resolved path, with nothing at it yet. */
static const char *new_path(struct arena *arena, const char *home, const char *task_id,
                            struct error *err)
{
    const char *folder = path_join(arena, home, "worktrees");
    if (file_make_folder(folder, err) < 0)
        return NULL;
    const char *real = path_real(arena, folder);
    const char *path = path_join(arena, real ? real : folder, task_id);
    if (file_exists(path))
        return fail_null(err, ERROR_INTERNAL, "%s is in the way. Start the task again.", path);
    return path;
}

int worktree_add(struct arena *arena, const char *home, const char *cwd, const char *task_id,
                 struct worktree *worktree, const char **inside, const char **note,
                 struct error *err)
{
    const char *folder = path_real(arena, cwd);
    if (!folder || !git_find_top(arena, folder))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is not in a git repository, so it can have no worktree. Choose "
                         "another cwd, or leave worktree off.",
                         cwd);
    const struct git *git = git_open(arena, NULL, folder, err);
    const char *base = git ? commit_of(git, "HEAD", err) : NULL;
    if (!base)
        return -1;
    if (!*base)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "The repository at %s has no commit for a worktree to begin at. Make "
                         "one, or leave worktree off.",
                         git->top);
    const char *path = new_path(arena, home, task_id, err);
    const char *branch = arena_printf(arena, "consult/%s", task_id);
    if (!path || find_note(git, base, note, err) < 0 ||
        !git_change(git, LIST("branch", "--no-track", branch, base), err))
        return -1;

    *worktree = (struct worktree){path, branch, base};
    const char *below = folder + strlen(git->top);
    below += *below == '/';
    *inside = *below ? path_join(arena, path, below) : path;
    if (check_out(git, worktree, *inside, err) == 0)
        return 0;
    undo(git, worktree);
    return -1;
}

static int move_aside(struct arena *arena, const char *entry, const char *kept, struct error *err)
{
    char *place = arena_printf(arena, "%s/repository-XXXXXX", kept);
    if (mkdtemp(place) && rename(entry, path_join(arena, place, "git")) == 0)
        return 0;
    return fail_with(err, ERROR_INTERNAL,
                     "%s could not be moved aside (%s), and is not safe for git to read. Remove "
                     "it, and commit the worktree by hand.",
                     entry, strerror(errno));
}

/*
 * Git looks into a nested repository by running itself there, under that repository's settings, so
 * none may be left. Links are not followed, and a folder cannot hide one by being closed.
 */
static int clear_repositories(const char *folder, const char *kept, struct error *err)
{
    struct stat info;
    if (lstat(folder, &info) < 0 || !S_ISDIR(info.st_mode))
        return 0;
    if ((info.st_mode & S_IRWXU) != S_IRWXU)
        chmod(folder, info.st_mode | S_IRWXU);
    struct arena *arena = arena_new();
    const char *entry = path_join(arena, folder, ".git");
    int status = lstat(entry, &info) == 0 ? move_aside(arena, entry, kept, err) : 0;
    for (const char **name = file_list(arena, folder); status == 0 && *name; name++)
        status = clear_repositories(path_join(arena, folder, *name), kept, err);
    arena_free(arena);
    return status;
}

/* Puts the true .git back, which also makes the worktree safe for the user's own git. */
static const struct git *reclaim(struct arena *arena, const struct worktree *worktree,
                                 struct error *err)
{
    const char *path = worktree->path, *link = path_join(arena, path, ".git");
    if (!str_eq(path_real(arena, path), path) || !file_exists(kept_link(arena, worktree)))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "The worktree at %s was moved or removed, so nothing was committed. "
                         "Start the task again.",
                         path);
    unlink(link);
    if (clear_repositories(path, kept_folder(arena, worktree), err) < 0 ||
        copy_link(kept_link(arena, worktree), link, err) < 0)
        return NULL;
    return git_open(arena, NULL, path, err);
}

static int default_setting(const struct git *git, const char *key, const char *value,
                           struct error *err)
{
    const char *set = git_line(git, LIST("config", "--get", key), err);
    if (set && !*set)
        git_override(git, key, value);
    return set ? 0 : -1;
}

/* A commit of the files as they are, on top of `tip`, or `tip` itself if they are the same. */
static const char *commit_files(const struct git *git, const char *tip, const char *message,
                                struct error *err)
{
    if (!git_change(git, LIST("add", "--all", "--sparse"), err))
        return NULL;
    const char *tree = git_change(git, LIST("write-tree"), err);
    const char *before =
        tree ? git_line(git, LIST("rev-parse", arena_printf(git->arena, "%s^{tree}", tip)), err)
             : NULL;
    if (!before)
        return NULL;
    if (str_eq(tree, before))
        return tip;
    if (default_setting(git, "user.name", "consult", err) < 0 ||
        default_setting(git, "user.email", "consult@localhost", err) < 0)
        return NULL;
    /* Nobody is there to unlock a key, and the user has not yet vouched for this work. */
    return git_change(git, LIST("commit-tree", "--no-gpg-sign", "-p", tip, "-m", message, tree),
                      err);
}

static json_t *summarise(const struct git *git, const char *base, const char *tip,
                         struct error *err)
{
    const struct process_result *list =
        git_run(git, LIST("diff-tree", "-r", "-z", "--numstat", base, tip), LIST_LIMIT, err);
    if (!list)
        return NULL;
    json_t *summary = js_own(git->arena, json_object());
    json_t *files = js_set(summary, "files", json_array());
    int64_t count = 0, all_added = 0, all_removed = 0;
    for (size_t at = 0; at < list->output_length; at += strlen(list->output + at) + 1) {
        /* ADDED, a tab, REMOVED, a tab and the path. A binary file's counts are dashes. */
        const char *row = list->output + at, *second = strchr(row, '\t');
        const char *third = second ? strchr(second + 1, '\t') : NULL;
        if (!third)
            continue;
        int64_t added = strtoll(row, NULL, 10), removed = strtoll(second + 1, NULL, 10);
        all_added += added;
        all_removed += removed;
        if (count++ >= WORKTREE_FILES_LISTED)
            continue;
        json_t *file = js_push(files, json_object());
        js_set_str(file, "path", third + 1);
        js_set_int(file, "added", added);
        js_set_int(file, "removed", removed);
    }
    js_set_int(summary, "files_changed", count);
    js_set_int(summary, "added", all_added);
    js_set_int(summary, "removed", all_removed);
    return summary;
}

json_t *worktree_finish(struct arena *arena, const struct worktree *worktree, const char *message,
                        struct error *err)
{
    /* The branch is named outright, since the worker may have switched to one of the user's. */
    const char *ref = arena_printf(arena, "refs/heads/%s", worktree->branch);
    const struct git *git = reclaim(arena, worktree, err);
    const char *tip = git ? commit_of(git, ref, err) : NULL;
    if (tip)
        tip = commit_files(git, *tip ? tip : worktree->base, message, err);
    if (!tip || !git_change(git, LIST("update-ref", "--no-deref", ref, tip), err) ||
        !git_change(git, LIST("symbolic-ref", "HEAD", ref), err))
        return NULL;
    return summarise(git, worktree->base, tip, err);
}
