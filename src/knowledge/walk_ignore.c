#include "knowledge/walk_ignore.h"

#include <fnmatch.h>
#include <string.h>

#include "base/str.h"
#include "os/file.h"
#include "os/path.h"

/* A list, with the rule that was written last first. */
struct ignore {
    const struct ignore *earlier;
    size_t folder_length;
    const char **parts; /* between the slashes */
    bool negated, folders_only;
};

static const struct ignore *add_rule(struct arena *arena, const struct ignore *earlier,
                                     const char *folder, char *line)
{
    struct ignore *rule = arena_alloc(arena, sizeof *rule);
    *rule = (struct ignore){earlier, strlen(folder), .negated = *line == '!'};
    char *pattern = str_trim(arena, line + rule->negated);
    if (*line == '#' || !*pattern)
        return earlier;
    rule->folders_only = str_ends(pattern, "/");
    pattern[strlen(pattern) - rule->folders_only] = '\0';
    const char *prefix = strchr(pattern, '/') ? "" : "**/";
    const char *suffix = str_ends(pattern, "/**") ? "/*" : "";
    rule->parts = str_split(arena, arena_printf(arena, "%s%s%s", prefix, pattern, suffix), '/');
    return rule;
}

const struct ignore *ignore_load(struct arena *arena, const struct ignore *outer,
                                 const char *folder)
{
    const char *path = path_join(arena, folder, ".gitignore");
    struct error ignored;
    /* Like git, this follows no link. */
    char *text =
        str_eq(path_real(arena, path), path) ? file_read_text(arena, path, MIB, &ignored) : NULL;
    char *rest = NULL, *line = text ? strtok_r(text, "\n", &rest) : NULL;
    for (; line; line = strtok_r(NULL, "\n", &rest))
        outer = add_rule(arena, outer, folder, line);
    return outer;
}

/* Only the latest ** is ever retried, which is enough and keeps the time from exploding. */
static bool parts_match(const char *const *parts, const char *const *names)
{
    const char *const *retry_parts = NULL, *const *retry_names = NULL;
    while (*names) {
        if (str_eq(*parts, "**")) {
            retry_parts = ++parts;
            retry_names = names;
        } else if (*parts && fnmatch(*parts, *names, 0) == 0) {
            parts++;
            names++;
        } else if (retry_parts) {
            parts = retry_parts;
            names = ++retry_names;
        } else {
            return false;
        }
    }
    return !*parts;
}

bool ignore_matches(const struct ignore *rules, const char *path, bool is_folder)
{
    struct arena *arena = arena_new();
    const char **names = NULL;
    for (size_t split_at = 0; rules; rules = rules->earlier) {
        if (!names || split_at != rules->folder_length) {
            split_at = rules->folder_length;
            names = str_split(arena, path + split_at, '/');
        }
        if ((is_folder || !rules->folders_only) && parts_match(rules->parts, names))
            break;
    }
    arena_free(arena);
    return rules && !rules->negated;
}
