#include "catalog/config.h"

#include <string.h>

#include "base/jsonc.h"
#include "base/str.h"
#include "catalog/config_check.h"
#include "os/file.h"
#include "os/path.h"

static const char *const file_names[] = {
    [CONFIG_STANCES] = "stances.json",
    [CONFIG_MODELS] = "models.json",
    [CONFIG_MAIN] = "config.json",
};

/* consult-mcp-server's name for `model`. */
static void rename_litellm_ids(json_t *layer)
{
    const char *alias;
    json_t *row;
    json_object_foreach (js_at(layer, "models"), alias, row)
        if (js_at(row, "litellm_id") && !js_at(row, "model"))
            json_object_set(row, "model", js_at(row, "litellm_id"));
}

const char *config_path(struct arena *arena, const char *home, enum config_file file)
{
    return path_join(arena, home, file_names[file]);
}

static char *read_blanked(struct arena *arena, const char *path, struct error *err)
{
    char *text = file_read_text(arena, path, CONFIG_LIMIT, err);
    if (text)
        jsonc_blank(text);
    return text;
}

json_t *config_parse(struct arena *arena, const char *path, struct error *err)
{
    const char *text = read_blanked(arena, path, err);
    if (!text)
        return NULL;
    json_t *value =
        js_own(arena, str_blank(text) ? json_object() : js_parse(text, strlen(text), err));
    if (!value)
        return fail_null(err, ERROR_INVALID_INPUT, "%s, %s. Mend the JSON there and try again.",
                         path_display(arena, path), err->message);
    return value;
}

/* Writes each item's index in front of it as a key, since jsonc_line() follows only keys. */
static const char *with_indexes(struct arena *arena, const char *text)
{
    struct buf out = {0};
    long next[JS_MAX_DEPTH + 2] = {-1}; /* for each open bracket; -1 in an object */
    size_t depth = 0;
    bool quoted = false, item_due = false;
    for (; *text; text++) {
        if (item_due && !strchr(" \t\r\n", *text)) {
            buf_printf(&out, "\"%ld\":", next[depth]++);
            item_due = false;
        }
        buf_putc(&out, *text);
        if (quoted && *text == '\\' && text[1])
            buf_putc(&out, *++text);
        else if (*text == '"')
            quoted = !quoted;
        else if (!quoted && strchr("[{", *text) && depth + 1 < COUNT(next))
            next[++depth] = *text == '[' ? 0 : -1;
        else if (!quoted && strchr("]}", *text) && depth)
            depth--;
        item_due = item_due || (!quoted && strchr("[,", *text) && next[depth] >= 0);
    }
    return buf_finish(&out, arena);
}

const char *config_place(struct arena *arena, const char *path, const char *under,
                         const char *const *keys)
{
    struct error ignored;
    const char *text = read_blanked(arena, path, &ignored);
    if (!text)
        return path_display(arena, path);
    json_t *way = js_own(arena, under ? json_pack("[s]", under) : json_array());
    for (; *keys; keys++)
        js_push(way, js_text(*keys));
    return arena_printf(arena, "%s, line %d", path_display(arena, path),
                        jsonc_line(with_indexes(arena, text), js_names(arena, way)));
}

json_t *config_read(struct arena *arena, const char *home, enum config_file file,
                    const json_t *below, struct error *err)
{
    const char *path = config_path(arena, home, file);
    if (!file_exists(path))
        return js_own(arena, json_object());
    json_t *layer = config_parse(arena, path, err);
    if (!layer)
        return NULL;
    if (file == CONFIG_STANCES)
        layer = js_own(arena, json_pack("{sO}", "stances", layer));

    struct config_fault fault;
    rename_litellm_ids(layer);
    if (config_check(arena, layer, below, &fault))
        return layer;
    return fail_null(err, ERROR_INVALID_INPUT, "%s: %s",
                     config_place(arena, path, NULL, fault.keys + (file == CONFIG_STANCES)),
                     fault.message);
}
