/* Finding a repository, checking where its data comes from, and disarming its settings. */
#include "context/git.h"

#include <limits.h>
#include <string.h>

#include "base/str.h"
#include "context/git_layout.h"
#include "os/file.h"
#include "os/path.h"

/* Git follows alternates no further than this. */
#define ALTERNATES_DEPTH 6

/* These are bytes for git, not text, so they skip the check for UTF-8. */
static void add_option(const struct git *git, const char *option)
{
    js_push(git->options, json_string_nocheck(option));
}

void git_override(const struct git *git, const char *key, const char *value)
{
    add_option(git, "-c");
    add_option(git, arena_printf(git->arena, "%s=%s", key, value));
}

/* No switch turns filters off, so each one that is defined is defined again as nothing. */
static int disable_filters(struct git *git, struct error *err)
{
    static const char *const list[] = {"config",       "--null",     "--name-only",
                                       "--get-regexp", "^filter\\.", NULL};
    const struct process_result *keys = git_run(git, list, MIB, err);
    if (!keys)
        return -1;
    for (size_t at = 0; at < keys->output_length; at += strlen(keys->output + at) + 1) {
        const char *key = keys->output + at;
        if (strchr(key, '='))
            return fail_with(err, ERROR_INVALID_INPUT,
                             "The repository at %s has a filter with \"=\" in its name, which "
                             "cannot be switched off. Rename or remove that filter.",
                             git->visible);
        git_override(git, key, ""); /* which is also false, for `required` */
    }
    return 0;
}

/* Whether everything in `folder`, to `depth` levels, is really within the roots. */
static bool holds_contents(const struct git *git, const char *folder, int depth)
{
    struct arena *arena = arena_new();
    bool held = roots_hold(git->roots, folder);
    for (const char **name = file_list(arena, folder); held && depth && *name; name++) {
        const char *real = path_real(arena, path_join(arena, folder, *name));
        /* A file can go between the listing and the look, when git tidies up. */
        held = !real || holds_contents(git, real, depth - 1);
    }
    arena_free(arena);
    return held;
}

/* Whether an object store, and each one that it borrows from, is within the roots. */
static bool holds_objects(const struct git *git, const char *objects, int depth)
{
    objects = path_real(git->arena, objects);
    if (!objects || !depth || !holds_contents(git, objects, 2))
        return false;
    const char *list = path_join(git->arena, objects, "info/alternates");
    if (!file_exists(list))
        return true;
    struct buf bytes = {0};
    struct error ignored;
    bool held = file_read(list, PATH_MAX, &bytes, &ignored) == 0;
    char *rest = NULL, *line = strtok_r(buf_finish(&bytes, git->arena), "\n", &rest);
    for (; held && line; line = strtok_r(NULL, "\n", &rest)) {
        const char *other = *line == '/' ? line : path_join(git->arena, objects, line);
        held = *line == '#' || (*line != '"' && holds_objects(git, other, depth - 1));
    }
    return held;
}

static bool holds_history(const struct git *git, const char *git_dir)
{
    if (!git_dir)
        return false;
    if (!roots_hold(git->roots, git_dir))
        return git_is_linked_worktree(git->arena, git->top, git_dir);
    const char *common = git_common_dir(git->arena, git_dir);
    return common && roots_hold(git->roots, common) &&
           holds_objects(git, path_join(git->arena, common, "objects"), ALTERNATES_DEPTH);
}

/* A .git inside the roots may be the caller's own work, made to borrow a history from outside. */
static int check_history(const struct git *git, struct error *err)
{
    const char *git_dir = git_dir_of(git->arena, git->top);
    if (holds_history(git, git_dir)) {
        /* Git passes over a .git that it does not like, and looks further up. */
        static const char *const ask[] = {"rev-parse", "--absolute-git-dir", NULL};
        const char *used = git_line(git, ask, err);
        if (!used)
            return -1;
        if (str_eq(path_real(git->arena, used), git_dir))
            return 0;
    }
    return fail_with(
        err, ERROR_INVALID_INPUT,
        "The history of the repository at %s is not all inside the trusted roots. Add "
        "the folder that its .git leads to, or save the diff as a file and attach that.",
        git->top);
}

const struct git *git_open(struct arena *arena, const struct roots *roots, const char *path,
                           struct error *err)
{
    const char *folder = roots_resolve(arena, roots, path, err);
    if (!folder)
        return NULL;
    const char *top = file_is_folder(folder) ? git_find_top(arena, folder) : NULL;
    if (!top)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "%s is not a folder in a git repository. Start in one, or name one as "
                         "repo_path, or for a review as cwd.",
                         folder);
    bool whole = roots_hold(roots, top);
    struct git *git = arena_alloc(arena, sizeof *git);
    *git = (struct git){arena, roots, top, whole ? top : folder,
                        .options = js_own(arena, json_array())};

    add_option(git, "--no-pager");
    add_option(git, arena_printf(arena, "--work-tree=%s", top)); /* over core.worktree */
    /* From below the top, git would take a folder dressed as a bare repository instead. */
    if (!whole)
        add_option(git, arena_printf(arena, "--git-dir=%s", path_join(arena, top, ".git")));
    git_override(git, "core.fsmonitor", "");
    git_override(git, "core.hooksPath", "/dev/null");
    git_override(git, "core.quotePath", "false");
    if (roots && whole && check_history(git, err) < 0)
        return NULL;
    return disable_filters(git, err) < 0 ? NULL : git;
}

bool git_may_show(const struct git *git, const char *name)
{
    return !git->roots || roots_hold(git->roots, path_join(git->arena, git->visible, name));
}
