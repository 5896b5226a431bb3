#include "context/staged.h"

#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "context/diff.h"
#include "context/git_layout.h"
#include "os/env.h"
#include "os/path.h"

#define LIST_LIMIT (64 * MIB)

/* A hook's variable is about the hook's repository, and not one that `cwd` names in its place. */
static const char *index_from_environment(const struct git *git)
{
    struct arena *arena = git->arena;
    const char *named = env_get("GIT_INDEX_FILE"), *here = path_real(arena, ".");
    if (!named || git->roots)
        return NULL;
    if (here && str_eq(git_find_top(arena, here), git->top))
        return *named == '/' ? named : path_join(arena, git->top, named);
    const char *folder = *named == '/' ? path_real(arena, path_parent(arena, named)) : NULL;
    return str_eq(folder, git_dir_of(arena, git->top)) ? named : NULL;
}

const struct git *staged_open(const struct git *git, struct error *err)
{
    struct git *staged = arena_alloc(git->arena, sizeof *staged);
    *staged = *git;
    staged->index_file = index_from_environment(git);
    const struct process_result *conflicts =
        git_run(staged, (const char *[]){"ls-files", "--unmerged", NULL}, LIST_LIMIT, err);
    if (conflicts && conflicts->output_length)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "The index of %s has unresolved conflicts. Resolve them and run git add, "
                         "or leave out staged.",
                         git->visible);
    return conflicts ? staged : NULL;
}

json_t *staged_snapshot(const struct git *git, const char *from, struct error *err)
{
    struct comparison index = {.from = from, .is_staged = true, .format = {"--raw", "-z"}};
    const struct process_result *rows = diff_compare(git, &index, LIST_LIMIT, err);
    if (!rows)
        return NULL;
    json_t *snapshot = js_own(git->arena, json_pack("{sss{}}", "from", from, "objects"));
    /* A row is ":MODE MODE OLD NEW STATUS", then the path. A deleted file's NEW is all zeros. */
    for (const char *row = rows->output, *path; row < rows->output + rows->output_length;
         row = path + strlen(path) + 1) {
        path = row + strlen(row) + 1;
        json_object_set_new(js_at(snapshot, "objects"), path,
                            js_text(str_split(git->arena, row, ' ')[3]));
    }
    return snapshot;
}

static const struct process_result *read_object(const struct git *git, const char *name,
                                                size_t limit)
{
    struct error ignored;
    const struct process_result *blob =
        git_run(git, (const char *[]){"cat-file", "blob", name, NULL}, limit, &ignored);
    return blob && blob->code == 0 ? blob : NULL;
}

const struct process_result *staged_read(const struct git *git, const char *path, size_t limit)
{
    return read_object(git, arena_printf(git->arena, ":0:./%s", path), limit);
}

/* As git would list it, so that it can neither leave the folder nor miss its own entry. */
static bool is_plain(struct arena *arena, const char *path)
{
    const char *enclosed = arena_printf(arena, "/%s/", path);
    return !strstr(enclosed, "//") && !strstr(enclosed, "/./") && !strstr(enclosed, "/../");
}

const char *staged_text(struct arena *arena, const char *folder, const json_t *snapshot,
                        const char *path, size_t limit)
{
    struct error ignored;
    const struct git *git = is_plain(arena, path) ? git_open(arena, NULL, folder, &ignored) : NULL;
    if (!git)
        return NULL;
    const char *name = json_string_value(json_object_get(js_at(snapshot, "objects"), path));
    if (!name)
        name = arena_printf(arena, "%s:.%s/%s", js_str_or(snapshot, "from", ""),
                            folder + strlen(git->top), path);
    const struct process_result *blob = read_object(git, name, limit);
    return blob ? text_decode(arena, blob->output, blob->output_length, NULL) : NULL;
}
