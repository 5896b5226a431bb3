#include "methods/review/source.h"

#include <string.h>

#include "base/str.h"

static void split_lines(struct arena *arena, struct source *source, const char *text, bool marked)
{
    size_t most = 1;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        most++;
    source->lines = arena_array(arena, most, sizeof *source->lines);
    while (*text) {
        struct line *line = &source->lines[source->count++];
        line->mark = ' ';
        if (marked && *text != '\n')
            line->mark = *text++;
        line->text = text;
        line->length = strcspn(text, "\n");
        line->number = source->last_number + 1;
        source->last_number += line->mark != '-' || source->is_deleted;
        text += line->length + (text[line->length] == '\n');
    }
    /* Nothing stands in the place of lines that were removed from the end. */
    for (size_t i = 0; i < source->count; i++)
        source->lines[i].number = MIN(source->lines[i].number, MAX(source->last_number, 1));
}

struct source source_read(struct arena *arena, const json_t *file)
{
    struct source source = {.path = js_str_or(file, "file", ""),
                            .old_path = js_str(file, "old_file"),
                            .status = js_str_or(file, "status", "changed")};
    source.is_deleted = str_eq(source.status, "deleted");
    split_lines(arena, &source, js_str_or(file, "text", ""), true);
    return source;
}

struct sources sources_read(struct arena *arena, const json_t *files)
{
    struct sources sources = {.list =
                                  arena_array(arena, json_array_size(files), sizeof *sources.list)};
    js_each (file, files)
        sources.list[sources.count++] = source_read(arena, file);
    return sources;
}

struct source source_unchanged(struct arena *arena, const char *path, const char *text)
{
    struct source source = {.path = path};
    split_lines(arena, &source, text, false);
    return source;
}
