/* Edits TOML, whichever way a table is written: under a header, with dotted keys, or in braces. */
#include <string.h>

#include "base/alloc.h"
#include "base/edit_format.h"
#include "base/str.h"
#include "base/toml.h"

/* A new table this near the top gets a header. A deeper one goes in braces, beside its siblings. */
enum {
    HEADER_DEPTH = 2
};

static json_t *read_toml(struct arena *arena, const char *text, struct error *err)
{
    const struct toml *toml = toml_parse(arena, text, err);
    return toml ? toml->root : NULL;
}

static const struct toml_item *last_item(struct arena *arena, const char *text)
{
    struct error ignored;
    const struct toml *toml = toml_parse(arena, text, &ignored);
    return toml ? toml->last : NULL;
}

static bool is_under(const struct toml_item *item, const char *const *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!str_eq(json_string_value(json_array_get(item->path, i)), keys[i]))
            return false;
    return true;
}

static bool is_at(const struct toml_item *item, const char *const *keys, size_t count)
{
    return json_array_size(item->path) == count && is_under(item, keys, count);
}

/* JSON's strings are TOML's too, but for DEL. */
static const char *render_scalar(struct arena *arena, const json_t *value)
{
    return str_replace(arena, js_dump(arena, value), "\x7F", "\\u007F");
}

static const char *render_keys(struct arena *arena, const char *const *keys, size_t count)
{
    struct buf out = {0};
    for (size_t i = 0; i < count; i++) {
        bool is_bare = *keys[i] && !keys[i][strspn(keys[i], TOML_BARE_KEY)];
        buf_separate(&out, ".");
        buf_puts(&out, is_bare ? keys[i] : render_scalar(arena, js_own(arena, js_text(keys[i]))));
    }
    return buf_finish(&out, arena);
}

static const char *render(struct arena *arena, const json_t *value)
{
    if (!json_object_size(value) && !json_array_size(value))
        return render_scalar(arena, value);
    struct buf out = {0};
    js_each (item, value) {
        buf_separate(&out, ", ");
        buf_puts(&out, render(arena, item));
    }
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
        buf_separate(&out, ", ");
        buf_printf(&out, "%s = %s", render_keys(arena, &key, 1), render(arena, member));
    }
    return arena_printf(arena, json_is_array(value) ? "[%s]" : "{ %s }", buf_finish(&out, arena));
}

static const char *render_pair(struct arena *arena, const char *const *keys, size_t count,
                               const json_t *value)
{
    return arena_printf(arena, "%s = %s", render_keys(arena, keys, count), render(arena, value));
}

/* Adds whole lines. A text that had no final line end still has none. */
static const char *add_lines(struct arena *arena, const char *text, size_t at, const char *lines)
{
    const char *end = edit_line_end(text);
    bool in_line = at && !edit_break_before(text, at);
    lines = str_replace(arena, lines, "\n", end);
    return edit_splice(arena, text, at, at,
                       arena_printf(arena, "%s%s", in_line ? end : lines, in_line ? lines : end));
}

static const char *add_table(struct arena *arena, const char *text, const char *name, size_t depth,
                             const json_t *table)
{
    const char **keys = js_names(arena, table);
    const json_t *only = json_object_size(table) == 1 ? json_object_get(table, *keys) : NULL;
    if (depth < HEADER_DEPTH && json_is_object(only)) {
        name = arena_printf(arena, "%s.%s", name, render_keys(arena, keys, 1));
        return add_table(arena, text, name, depth + 1, only);
    }
    struct buf lines = {0};
    buf_printf(&lines, "%s[%s]", *text ? "\n" : "", name);
    for (; *keys; keys++)
        buf_printf(&lines, "\n%s", render_pair(arena, keys, 1, json_object_get(table, *keys)));
    return add_lines(arena, text, strlen(text), buf_finish(&lines, arena));
}

/* The item after which a new member of the table at `keys` can be written, or NULL. */
static const struct toml_item *find_anchor(const struct toml_item *item, const char *text,
                                           const char *const *keys, size_t count)
{
    const struct toml_item *braces = NULL;
    for (; item; item = item->previous) {
        if (item->is_header ? is_at(item, keys, count)
                            : json_array_size(item->path) > count && item->table_depth <= count &&
                                  is_under(item, keys, count))
            return item;
        if (!item->is_header && is_at(item, keys, count) && text[item->value] == '{')
            braces = item;
    }
    return braces;
}

static const char *add_pair(struct arena *arena, const char *text, const char *const *keys,
                            size_t count, const json_t *value)
{
    size_t depth = count - 1;
    const struct toml_item *anchor = find_anchor(last_item(arena, text), text, keys, depth);
    if (anchor && !anchor->is_header && is_at(anchor, keys, depth))
        return edit_splice(arena, text, anchor->value + 1, anchor->value + 1,
                           arena_printf(arena, " %s ", render_pair(arena, keys + depth, 1, value)));

    size_t given = anchor && !anchor->is_header ? anchor->table_depth : depth;
    const char *pair = render_pair(arena, keys + given, count - given, value);
    if (anchor && anchor->is_inline)
        return edit_splice(arena, text, anchor->end, anchor->end,
                           arena_printf(arena, ", %s", pair));
    if (json_is_object(value) && count <= HEADER_DEPTH)
        return add_table(arena, text, render_keys(arena, keys, count), count, value);
    if (anchor)
        return add_lines(
            arena, text, anchor->end,
            arena_printf(arena, "%s%s", edit_indent(arena, text, anchor->start), pair));
    if (!depth)
        return add_lines(arena, text, 0, pair);
    return add_table(arena, text, render_keys(arena, keys, depth), HEADER_DEPTH,
                     js_own(arena, must(json_pack("{sO}", keys[depth], value))));
}

static const char *cut_inline(struct arena *arena, const char *text, const struct toml_item *item)
{
    size_t left = edit_skip_back(text, item->start);
    size_t right = item->end + strspn(text + item->end, " \t");
    if (text[right] == ',')
        return edit_splice(arena, text, left, right + 1, "");
    if (text[left - 1] == ',')
        return edit_splice(arena, text, left - 1, item->end, "");
    return edit_splice(arena, text, left, right, "");
}

/* A header takes with it the blank line above. */
static const char *cut_line(struct arena *arena, const char *text, const struct toml_item *item)
{
    size_t start = item->start, end = MIN(item->end, strlen(text));
    size_t above = start - edit_break_before(text, start);
    if (item->is_header && edit_break_before(text, above))
        start = above;
    if (!edit_break_before(text, end))
        start -= edit_break_before(text, start);
    return edit_splice(arena, text, start, end, "");
}

/* It works from the end, so that the offsets of what is left stay true. */
static const char *drop_toml(struct arena *arena, const char *text, const char *const *keys,
                             size_t count)
{
    size_t limit = SIZE_MAX;
    for (const struct toml_item *item = last_item(arena, text); item; item = item->previous) {
        if (item->start >= limit || !is_under(item, keys, count))
            continue;
        text = item->is_inline ? cut_inline(arena, text, item) : cut_line(arena, text, item);
        limit = item->start;
    }
    return text;
}

static const char *put_toml(struct arena *arena, const char *text, const char *const *keys,
                            size_t count, const json_t *value)
{
    for (const struct toml_item *item = last_item(arena, text); item; item = item->previous)
        if (!item->is_header && is_at(item, keys, count))
            return edit_splice(arena, text, item->value, item->value_end, render(arena, value));
    return add_pair(arena, drop_toml(arena, text, keys, count), keys, count, value);
}

const struct edit_format edit_toml = {read_toml, put_toml, drop_toml};
