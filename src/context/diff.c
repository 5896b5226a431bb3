#include "context/diff.h"

#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "base/utf8.h"
#include "os/path.h"

#define REVISION_LIMIT 256

/* It must be a commit: a tree such as HEAD:private could lie outside what may be shown. */
const char *diff_commit(const struct git *git, const char *name, struct error *err)
{
    const char *id = "";
    if (*name != '-' && *name != '^' && strlen(name) <= REVISION_LIMIT) {
        const char *commit = arena_printf(git->arena, "%s^{commit}", name);
        id = git_line(git, (const char *[]){"rev-parse", "--verify", "--quiet", commit, NULL}, err);
    }
    if (id && (!*id || id[strspn(id, "0123456789abcdef")]))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "\"%s\" is not a commit in %s. Give one branch, tag or commit id, such as "
                         "main or HEAD~1.",
                         str_excerpt(git->arena, name, REVISION_LIMIT), git->visible);
    return id;
}

/*
 * Unlike `git diff`, these two commands never refresh the index, and read few settings. Looking
 * for edits inside a submodule would start another git, under that submodule's settings.
 */
const struct process_result *diff_compare(const struct git *git, const struct comparison *what,
                                          size_t limit, struct error *err)
{
    const char *given[] = {what->to ? "diff-tree" : "diff-index",
                           what->is_staged ? "--cached" : NULL,
                           what->is_staged ? "--ita-invisible-in-index" : NULL,
                           what->format[0],
                           what->format[1],
                           what->format[2],
                           "-r",
                           "--relative",
                           "--no-ext-diff",
                           "--no-textconv",
                           "--ignore-submodules=dirty",
                           "--submodule=short",
                           what->from,
                           what->to,
                           "--",
                           what->paths[0],
                           what->paths[1]};
    const char *args[COUNT(given) + 1] = {0};
    for (size_t i = 0, count = 0; i < COUNT(given); i++)
        if (given[i])
            args[count++] = given[i];
    return git_run(git, args, limit, err);
}

/* Git trusts the names in its index, and reads "../secret" if a forged one lists it. */
int diff_check_names(const struct git *git, const char *from, size_t limit, struct error *err)
{
    struct comparison listing = {.from = from, .format = {"--name-only", "-z"}};
    const struct process_result *names = diff_compare(git, &listing, limit, err);
    if (!names)
        return -1;
    for (size_t at = 0; at < names->output_length; at += strlen(names->output + at) + 1) {
        const char *name = names->output + at;
        if (*name == '/' || str_starts(name, "../") || strstr(name, "/../"))
            return fail_with(err, ERROR_INVALID_INPUT,
                             "The index of %s lists a file outside the repository. Rebuild it with "
                             "git read-tree HEAD.",
                             git->visible);
    }
    return 0;
}

static int check_may_show(const struct git *git, const char *from, const char *to, size_t limit,
                          struct error *err)
{
    if (!git->roots || !path_within(git->roots->home, git->visible))
        return 0;
    struct comparison listing = {.from = from, .to = to, .format = {"--name-only", "-z"}};
    const struct process_result *names = diff_compare(git, &listing, limit, err);
    if (!names)
        return -1;
    for (size_t at = 0; at < names->output_length; at += strlen(names->output + at) + 1)
        if (!git_may_show(git, names->output + at))
            return fail_with(err, ERROR_INVALID_INPUT,
                             "That diff has files of consult's own %s, which is never read for an "
                             "agent. Choose another base, or attach files by path.",
                             git->roots->home);
    return 0;
}

static void add_line(struct buf *out, const char *line, size_t length, struct diff *diff)
{
    if (utf8_is_valid(line, length)) {
        buf_add(out, line, length);
        return;
    }
    struct arena *scratch = arena_new();
    const char *encoding = NULL, *text = text_decode(scratch, line, length, &encoding);
    if (text && str_eq(encoding, "WINDOWS-1252")) {
        /* To git a lone CR ends no line, so what follows it has no first column of its own. */
        buf_puts(out, str_replace(scratch, text, "\n", "\r"));
        diff->encoding = encoding;
    } else {
        utf8_repair(out, line, length);
    }
    arena_free(scratch);
}

/* A line at a time, since each file has its own encoding, and so may each side of a change. */
const struct diff *diff_decode(struct arena *arena, const char *bytes, size_t length)
{
    struct diff *diff = arena_alloc(arena, sizeof *diff);
    *diff = (struct diff){.encoding = "UTF-8", .bytes = length};
    struct buf text = {0};
    for (const char *line = bytes, *end; line < bytes + length; line = end + 1) {
        end = memchr(line, '\n', (size_t)(bytes + length - line));
        end = end ? end : bytes + length;
        add_line(&text, line, (size_t)(end - line) - (end > line && end[-1] == '\r'), diff);
        buf_putc(&text, '\n');
    }
    diff->text = buf_finish(&text, arena);
    return diff;
}

const struct diff *diff_load(const struct git *git, const char *base, const char *head,
                             size_t limit, struct error *err)
{
    const char *from = diff_commit(git, base, err), *to = NULL;
    if (!from || (head && !(to = diff_commit(git, head, err))))
        return NULL;
    if (!head && git->roots && diff_check_names(git, from, limit, err) < 0)
        return NULL;
    if (check_may_show(git, from, to, limit, err) < 0)
        return NULL;
    struct comparison whole = {.from = from, .to = to, .format = {"--patch", "--find-renames"}};
    const struct process_result *patch = diff_compare(git, &whole, limit, err);
    if (!patch)
        return NULL;
    if (!patch->output_length)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "The diff from %s to %s in %s is empty. Choose another base%s.", base,
                         head ? head : "the working tree", git->visible,
                         head ? "" : ", or attach new files by path");
    return diff_decode(git->arena, patch->output, patch->output_length);
}

/*
 * A file that became a link has two patches under one header, and both are kept. One that became
 * a folder is followed by the patches of that folder's files, which are not.
 */
struct hunks diff_hunks(struct arena *arena, const struct diff *diff)
{
    const char *patch = diff->text;
    struct buf body = {0};
    const char *status = NULL;
    size_t header = strcspn(patch, "\n") + 1;
    bool in_hunk = false;
    for (const char *line = patch; *line; line += strcspn(line, "\n") + 1) {
        if (str_starts(line, "diff --git ") && strncmp(line, patch, header) != 0)
            break;
        if (in_hunk && strchr(" +-", *line))
            buf_add(&body, line, strcspn(line, "\n") + 1);
        else if (in_hunk && *line == '\n') /* under diff.suppressBlankEmpty */
            buf_puts(&body, " \n");
        else if (*line != '\\')
            in_hunk = str_starts(line, "@@");
        if (str_starts(line, "new file mode"))
            status = status ? "changed" : "added";
        else if (str_starts(line, "deleted file mode"))
            status = "deleted";
    }
    return (struct hunks){status ? status : "changed", buf_finish(&body, arena)};
}
