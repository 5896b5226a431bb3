#include "context/change.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"
#include "base/text.h"
#include "context/change_list.h"
#include "context/diff.h"
#include "context/staged.h"
#include "os/file.h"
#include "os/path.h"

/* With this much context, a file's patch is one hunk that holds all of it. */
#define WHOLE_FILE "--unified=100000000"

/* Either `text` and `status`, or why there are none. */
struct content {
    const char *status, *text;
    const char *reason;
    bool unread;
};

static const struct content binary = {.reason = "binary"};
static const struct content too_large = {.reason = "over 4 MiB", .unread = true};
static const struct content unreadable = {.reason = "unreadable", .unread = true};
static const struct content undone = {.reason = "undone in the working tree only", .unread = true};
static const struct content was_binary = {.reason = "text, but was binary", .unread = true};
static const struct content no_patch = {.reason = "over 4 MiB, or git could not read it",
                                        .unread = true};

bool change_is_lock_file(const char *path)
{
    static const char *const endings[] = {".lock",      ".lockb",    ".lockfile",  "-lock.json",
                                          "-lock.yaml", "-lock.yml", ".lock.json", ".lock.hcl"};
    static const char *const names[] = {"go.sum",           "go.work.sum", "npm-shrinkwrap.json",
                                        "Package.resolved", "pylock.toml", NULL};
    for (size_t i = 0; i < COUNT(endings); i++)
        if (str_ends(path, endings[i]))
            return true;
    return str_index(names, path_name(path)) >= 0;
}

static const char *all_added(struct arena *arena, const char *text)
{
    struct buf marked = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        buf_putc(&marked, '+');
        buf_add(&marked, text, length);
        buf_putc(&marked, '\n');
        text += length + (text[length] == '\n');
    }
    return buf_finish(&marked, arena);
}

static struct content read_link(struct arena *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    if (length < 0)
        return unreadable;
    const char *text = diff_decode(arena, target, (size_t)length)->text;
    return (struct content){"added", .text = all_added(arena, text)};
}

/* A file too large to read is judged by its start, as git judges one. */
static bool starts_as_binary(const char *path)
{
    char start[8000];
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    return memchr(start, '\0', length) != NULL;
}

static struct content decode_whole(struct arena *arena, const char *bytes, size_t length,
                                   const char **encoding)
{
    const char *text = text_decode(arena, bytes, length, encoding);
    return text ? (struct content){"added", .text = all_added(arena, text)} : binary;
}

/* The file in the index, as if all of it were new. */
static struct content read_whole_staged(const struct git *git, const char *name,
                                        const char **encoding)
{
    const struct process_result *blob = staged_read(git, name, CHANGE_FILE_LIMIT);
    return blob ? decode_whole(git->arena, blob->output, blob->output_length, encoding)
                : unreadable;
}

/* The file in the working tree, as if all of it were new. A link is its target's name. */
static struct content read_whole(const struct git *git, const char *name, const char **encoding)
{
    struct arena *arena = git->arena;
    const char *path = path_join(arena, git->visible, name);
    struct stat info;
    if (lstat(path, &info) < 0)
        return unreadable;
    if (S_ISLNK(info.st_mode))
        return read_link(arena, path);
    if (!S_ISREG(info.st_mode))
        return (struct content){.reason = "another repository"};
    if ((size_t)info.st_size > CHANGE_FILE_LIMIT)
        return starts_as_binary(path) ? binary : too_large;

    struct buf bytes = {0};
    struct error ignored;
    struct content content = unreadable;
    if (file_read(path, CHANGE_FILE_LIMIT, &bytes, &ignored) == 0)
        content = decode_whole(arena, buf_text(&bytes), bytes.length, encoding);
    buf_release(&bytes);
    return content;
}

static struct content read_patch(const struct git *git, const struct change_list *list,
                                 const struct changed *file)
{
    struct comparison one = {.from = list->from,
                             .is_staged = list->is_staged,
                             .format = {WHOLE_FILE, "--text", "-M"},
                             .paths = {file->path, file->old_path}};
    struct error ignored;
    const struct process_result *patch = diff_compare(git, &one, CHANGE_FILE_LIMIT, &ignored);
    if (!patch)
        return file->seems_binary ? binary : no_patch;
    if (memchr(patch->output, '\0', patch->output_length))
        return binary;
    /* Some versions of git list a file whose time alone has changed. */
    if (!patch->output_length)
        return file->is_staged ? undone : (struct content){0};
    const struct diff *diff = diff_decode(git->arena, patch->output, patch->output_length);
    struct hunks hunks = diff_hunks(git->arena, diff);
    return (struct content){hunks.status, .text = hunks.text};
}

static struct content read_content(const struct git *git, const struct change_list *list,
                                   const struct changed *file)
{
    if (file->is_excluded)
        return (struct content){.reason = "excluded"};
    if (roots_is_store(file->path) || !git_may_show(git, file->path) ||
        (file->old_path && !git_may_show(git, file->old_path)))
        return (struct content){.reason = "consult's own"};
    if (change_is_lock_file(file->path))
        return (struct content){.reason = "lock file"};
    if (file->is_untracked)
        return read_whole(git, file->path, NULL);
    if (!file->seems_binary)
        return read_patch(git, list, file);

    /* Git cannot compare UTF-16 or UTF-32 by line, so such a file is shown whole. */
    const char *encoding = NULL;
    struct content whole = list->is_staged ? read_whole_staged(git, file->path, &encoding)
                                           : read_whole(git, file->path, &encoding);
    if (whole.text && (str_starts(encoding, "UTF-16") || str_starts(encoding, "UTF-32")))
        return (struct content){"changed", .text = whole.text};
    if (whole.reason == binary.reason || whole.reason == too_large.reason)
        return whole;
    /* It is not sent whole: it may be the plain text of a file that a filter encrypts. */
    struct content patch = read_patch(git, list, file);
    return whole.text && patch.reason == binary.reason ? was_binary : patch;
}

static void record(json_t *change, const struct changed *file, const struct content *content)
{
    json_t *entry = js_push(js_at(change, content->text ? "files" : "skipped"), json_object());
    js_set_str(entry, "file", file->path);
    if (content->text) {
        js_set_str(entry, "status", file->old_path ? "renamed" : content->status);
        js_set_optional(entry, "old_file", file->old_path);
        js_set_str(entry, "text", content->text);
    }
    js_set_optional(entry, "reason", content->reason);
    if (content->unread)
        js_set_bool(entry, "unread", true);
}

static json_t *refuse(const struct git *git, size_t limit, const char *unit, struct error *err)
{
    return fail_null(err, ERROR_INVALID_INPUT,
                     "The changed files in %s are over the limit of %zu %s. Choose a nearer base, "
                     "or leave generated files out with exclude or .gitignore.",
                     git->visible, limit, unit);
}

json_t *change_load(const struct git *git, const struct change_scope *scope, struct error *err)
{
    git = scope->is_staged ? staged_open(git, err) : git;
    const struct change_list *list = git ? change_list_load(git, scope, err) : NULL;
    if (!list)
        return NULL;
    size_t count = 0, bytes = 0;
    for (const struct changed *file = list->first; file; file = file->next)
        count += !file->is_excluded;
    if (count > CHANGE_FILE_COUNT_LIMIT)
        return refuse(git, CHANGE_FILE_COUNT_LIMIT, "files", err);

    json_t *change = js_own(git->arena, json_pack("{s[]s[]}", "files", "skipped"));
    if (scope->is_staged &&
        json_object_set(change, "staged", staged_snapshot(git, list->from, err)) < 0)
        return NULL;
    for (const struct changed *file = list->first; file && bytes <= CHANGE_LIMIT;
         file = file->next) {
        struct git scratch = *git;
        scratch.arena = arena_new();
        struct content content = read_content(&scratch, list, file);
        bytes += content.text ? strlen(content.text) : 0;
        if (content.text || content.reason)
            record(change, file, &content);
        arena_free(scratch.arena);
    }
    return bytes > CHANGE_LIMIT ? refuse(git, CHANGE_LIMIT / MIB, "MiB", err) : change;
}
