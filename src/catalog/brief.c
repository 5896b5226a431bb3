#include "catalog/brief.h"

#include <string.h>

#include "base/embed.h"
#include "base/str.h"
#include "catalog/config.h"
#include "os/file.h"
#include "os/path.h"

/* Languages that put no spaces between words do not write in ASCII either. */
static bool is_sentence(const char *text)
{
    for (; *text; text++)
        if (*text == ' ' || *text == '\n' || (unsigned char)*text >= 0x80)
            return true;
    return false;
}

static const char *refuse(struct arena *arena, const char *kind, const char *typed,
                          const char *const *names, struct error *err)
{
    return fail_null(err, ERROR_INVALID_INPUT,
                     "There is no %s called \"%.60s\".%s Use one of %s, or write a sentence.", kind,
                     typed, str_suggest(arena, typed, names), str_join(arena, names, ", "));
}

const char *brief_stance(struct catalog *catalog, const char *stance, struct error *err)
{
    const char *stored = json_string_value(catalog_row(catalog, "stances", stance));
    if (stored || is_sentence(stance))
        return stored ? stored : stance;
    return refuse(catalog->arena, "stance", stance, catalog_names(catalog, "stances"), err);
}

static void add_rubric_name(struct arena *arena, json_t *names, const char *file)
{
    if (str_ends(file, ".md"))
        js_set_bool(names, arena_strndup(arena, file, strlen(file) - strlen(".md")), true);
}

static const char **rubric_names(struct arena *arena, const char *folder)
{
    json_t *names = js_own(arena, json_object());
    for (size_t i = 0; i < embedded_file_count; i++)
        if (str_starts(embedded_files[i].name, "rubrics/"))
            add_rubric_name(arena, names, path_name(embedded_files[i].name));
    for (const char **file = file_list(arena, folder); *file; file++)
        add_rubric_name(arena, names, *file);
    return js_names(arena, names);
}

const char *brief_rubric(struct catalog *catalog, const char *rubric, struct error *err)
{
    struct arena *arena = catalog->arena;
    const char **names = rubric_names(arena, path_join(arena, catalog->home, "rubrics"));
    /* Only a listed name becomes a path, so a rubric cannot lead out of its folder. */
    if (str_index(names, rubric) < 0)
        return is_sentence(rubric) ? rubric : refuse(arena, "rubric", rubric, names, err);
    const char *file = arena_printf(arena, "rubrics/%s.md", rubric);
    const char *path = path_join(arena, catalog->home, file);
    return file_exists(path) ? file_read_text(arena, path, CONFIG_LIMIT, err) : embed_text(file);
}
