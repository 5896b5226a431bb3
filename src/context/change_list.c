#include "context/change_list.h"

#include <string.h>

#include "base/str.h"
#include "context/diff.h"

#define LIST_LIMIT (64 * MIB)

static bool is_shallow(const struct git *git)
{
    static const char *const ask[] = {"rev-parse", "--is-shallow-repository", NULL};
    struct error ignored;
    return str_eq(git_line(git, ask, &ignored), "true");
}

static const char *merge_base(const struct git *git, const char *head, const char *base,
                              struct error *err)
{
    if (!*head)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "The branch in %s has no commit yet. Leave out base to review all its "
                         "files.",
                         git->visible);
    const char *other = diff_commit(git, base, err);
    const char *fork =
        other ? git_line(git, (const char *[]){"merge-base", other, head, NULL}, err) : NULL;
    if (fork && *fork)
        return fork;
    if (is_shallow(git))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "This shallow clone does not hold the commit where the branch left "
                         "\"%s\". Fetch that branch and run `git fetch --unshallow`, or in CI "
                         "check out with fetch-depth: 0.",
                         str_excerpt(git->arena, base, 256));
    if (fork)
        error_set(err, ERROR_INVALID_INPUT,
                  "The branch has no history in common with \"%s\". Choose another base.", base);
    return NULL;
}

static const char *starting_point(const struct git *git, const char *base, struct error *err)
{
    const char *head =
        git_line(git, (const char *[]){"rev-parse", "--verify", "--quiet", "HEAD", NULL}, err);
    if (head && base)
        return merge_base(git, head, base, err);
    if (!head || *head)
        return head;
    /* Before the first commit there is the empty tree, whose id depends on the kind of hash. */
    return git_line(git, (const char *[]){"hash-object", "-t", "tree", "/dev/null", NULL}, err);
}

/* Steps through output whose fields end in NUL. Start with `*at` at 0. NULL after the last. */
static const char *next_field(const struct process_result *result, size_t *at)
{
    if (*at >= result->output_length)
        return NULL;
    const char *field = result->output + *at;
    *at += strlen(field) + 1;
    return field;
}

/* Git matches the patterns, so that they mean just what they would in a .gitignore. */
static json_t *list_files(const struct git *git, const char *const which[3],
                          const char *const *exclude, struct error *err)
{
    json_t *args = js_own(git->arena, json_pack("[ss]", "ls-files", "-z"));
    for (size_t i = 0; i < 3 && which[i]; i++)
        js_push(args, js_text(which[i]));
    for (; exclude && *exclude; exclude++)
        js_push(args, js_text(arena_printf(git->arena, "--exclude=%s", *exclude)));
    const struct process_result *listed = git_run(git, js_names(git->arena, args), LIST_LIMIT, err);
    if (!listed)
        return NULL;
    json_t *names = js_own(git->arena, json_object());
    size_t at = 0;
    for (const char *name; (name = next_field(listed, &at));)
        json_object_set_new_nocheck(names, name, json_true());
    return names;
}

static void append(struct arena *arena, struct change_list *list, struct changed file)
{
    struct changed *kept = arena_alloc(arena, sizeof *kept);
    *kept = file;
    *(list->last ? &list->last->next : &list->first) = kept;
    list->last = kept;
}

/* Marks the files that the index has changed, and adds those that only it has. */
static int add_staged(const struct git *git, struct change_list *list, const json_t *excluded,
                      struct error *err)
{
    struct comparison index = {.from = list->from, .format = {"--cached", "--name-only", "-z"}};
    const struct process_result *names = diff_compare(git, &index, LIST_LIMIT, err);
    if (!names)
        return -1;
    json_t *staged = js_own(git->arena, json_object());
    size_t at = 0;
    for (const char *name; (name = next_field(names, &at));)
        json_object_set_new_nocheck(staged, name, json_true());
    for (struct changed *file = list->first; file; file = file->next) {
        file->is_staged = json_object_del(staged, file->path) == 0;
        if (file->old_path)
            json_object_del(staged, file->old_path);
    }
    for (const char **name = js_names(git->arena, staged); *name; name++)
        append(git->arena, list,
               (struct changed){.path = *name,
                                .is_staged = true,
                                .is_excluded = json_object_get(excluded, *name) != NULL});
    return 0;
}

static int add_tracked(const struct git *git, struct change_list *list, const char *const *exclude,
                       struct error *err)
{
    const char *matching[] = {"--cached", "--ignored",
                              arena_printf(git->arena, "--with-tree=%s", list->from)};
    const json_t *excluded = *exclude ? list_files(git, matching, exclude, err) : json_null();
    struct comparison counts = {
        .from = list->from, .is_staged = list->is_staged, .format = {"--numstat", "-z", "-M"}};
    const struct process_result *rows =
        excluded ? diff_compare(git, &counts, LIST_LIMIT, err) : NULL;
    if (!rows)
        return -1;

    /* A row is "ADDED\tREMOVED\tPATH". A rename has no PATH, and its two names follow. */
    size_t at = 0;
    for (const char *row; (row = next_field(rows, &at));) {
        struct changed file = {.path = row + strspn(row, "0123456789-"),
                               .seems_binary = *row == '-'};
        file.path = strchr(file.path + 1, '\t') + 1;
        if (!*file.path) {
            file.old_path = next_field(rows, &at);
            file.path = next_field(rows, &at);
        }
        if (!file.path)
            break;
        file.is_excluded = json_object_get(excluded, file.path) != NULL;
        /* Or the excluded file's lines would be sent, as those that the rename removed. */
        if (file.old_path && json_object_get(excluded, file.old_path))
            file.old_path = NULL;
        append(git->arena, list, file);
    }
    return list->is_staged ? 0 : add_staged(git, list, excluded, err);
}

static int add_untracked(const struct git *git, struct change_list *list,
                         const char *const *exclude, struct error *err)
{
    static const char *const others[3] = {"--others", "--exclude-standard"};
    json_t *all = list_files(git, others, NULL, err);
    const json_t *kept = all && *exclude ? list_files(git, others, exclude, err) : all;
    if (!kept)
        return -1;
    for (const char **name = js_names(git->arena, all); *name; name++)
        append(git->arena, list,
               (struct changed){.path = *name,
                                .is_untracked = true,
                                .is_excluded = !json_object_get(kept, *name)});
    return 0;
}

const struct change_list *change_list_load(const struct git *git, const struct change_scope *scope,
                                           struct error *err)
{
    struct change_list *list = arena_alloc(git->arena, sizeof *list);
    list->from = starting_point(git, scope->base, err);
    list->is_staged = scope->is_staged;
    if (!list->from)
        return NULL;
    if (scope->is_staged)
        return add_tracked(git, list, scope->exclude, err) < 0 ? NULL : list;
    if (diff_check_names(git, list->from, LIST_LIMIT, err) < 0 ||
        add_tracked(git, list, scope->exclude, err) < 0 ||
        add_untracked(git, list, scope->exclude, err) < 0)
        return NULL;
    return list;
}
