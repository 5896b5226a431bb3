#include "base/edit_format.h"

#include <string.h>

#include "base/alloc.h"
#include "base/str.h"

const char *edit_splice(struct arena *arena, const char *text, size_t start, size_t end,
                        const char *with)
{
    struct buf out = {0};
    buf_add(&out, text, start);
    buf_puts(&out, with);
    buf_puts(&out, text + end);
    return buf_finish(&out, arena);
}

const char *edit_line_end(const char *text)
{
    const char *first = text + strcspn(text, "\r\n");
    return *first != '\r' ? "\n" : first[1] == '\n' ? "\r\n" : "\r";
}

size_t edit_break_at(const char *text, size_t offset)
{
    size_t length = text[offset] == '\r';
    return length + (text[offset + length] == '\n');
}

size_t edit_break_before(const char *text, size_t offset)
{
    size_t length = offset && text[offset - 1] == '\n';
    return length + (offset > length && text[offset - length - 1] == '\r');
}

size_t edit_skip_back(const char *text, size_t offset)
{
    while (offset && (text[offset - 1] == ' ' || text[offset - 1] == '\t'))
        offset--;
    return offset;
}

const char *edit_indent(struct arena *arena, const char *text, size_t offset)
{
    while (offset && !edit_break_before(text, offset))
        offset--;
    return arena_strndup(arena, text + offset, strspn(text + offset, " \t"));
}

size_t edit_index(const char *key)
{
    return *key && !key[strspn(key, "0123456789")] ? strtoul(key, NULL, 10) : SIZE_MAX;
}

static size_t count_keys(const char *const *keys)
{
    size_t count = 0;
    while (keys[count])
        count++;
    return count;
}

static json_t *find(const json_t *value, const char *const *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        value = json_is_array(value) ? json_array_get(value, edit_index(keys[i]))
                                     : json_object_get(value, keys[i]);
    return (json_t *)value;
}

json_t *edit_find(const json_t *root, const char *const *keys)
{
    return find(root, keys, count_keys(keys));
}

json_t *edit_read(struct arena *arena, const struct edit_format *format, const char *text,
                  struct error *err)
{
    return format->read(arena, text, err);
}

/* TOML has no way to write a table that was only implied by what has just been removed. */
static void prune(json_t *root, const char *const *keys, size_t count)
{
    for (; count; count--) {
        const json_t *value = find(root, keys, count);
        if (json_is_object(value) && !json_object_size(value))
            json_object_del(find(root, keys, count - 1), keys[count - 1]);
    }
}

static const char *confirm(struct arena *arena, const struct edit_format *format, const char *text,
                           json_t *expected, const char *const *keys, struct error *err)
{
    json_t *actual = format->read(arena, text, err);
    prune(actual, keys, count_keys(keys) - 1);
    prune(expected, keys, count_keys(keys) - 1);
    if (json_equal(actual, expected))
        return text;
    return fail_null(err, ERROR_INVALID_INPUT,
                     "%s is written in a way that cannot be edited safely",
                     str_join(arena, keys, "."));
}

static const char *drop(struct arena *arena, const struct edit_format *format, const char *text,
                        json_t *root, const char *const *keys, struct error *err)
{
    size_t count = count_keys(keys);
    json_t *parent = find(root, keys, count - 1);
    if (json_is_array(parent))
        json_array_remove(parent, edit_index(keys[count - 1]));
    else
        json_object_del(parent, keys[count - 1]);
    return confirm(arena, format, format->drop(arena, text, keys, count), root, keys, err);
}

static int put_member(json_t *parent, const char *key, json_t *value)
{
    if (!json_is_array(parent))
        return json_object_set(parent, key, value);
    return str_eq(key, "-") ? json_array_append(parent, value)
                            : json_array_set(parent, edit_index(key), value);
}

static const char *put(struct arena *arena, const struct edit_format *format, const char *text,
                       json_t *root, const char *const *keys, json_t *value, struct error *err)
{
    size_t count = count_keys(keys);
    json_t *parent;
    while (!(parent = find(root, keys, count - 1)) || json_is_null(parent)) {
        const char *key = keys[--count];
        json_t *holder = js_own(arena, must(str_eq(key, "-") ? json_array() : json_object()));
        put_member(holder, key, value);
        value = holder;
    }
    if (put_member(parent, keys[count - 1], value) < 0)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "there is no place for %s, because what should hold it is of another kind",
                         str_join(arena, keys, "."));
    return confirm(arena, format, format->put(arena, text, keys, count, value), root, keys, err);
}

const char *edit_set(struct arena *arena, const struct edit_format *format, const char *text,
                     const char *const *keys, const json_t *value, struct error *err)
{
    /* The parsed forms of a large file are let go at once, since edits come in dozens. */
    struct arena *scratch = arena_new();
    json_t *root = format->read(scratch, text, err);
    const json_t *old = edit_find(root, keys);
    const char *edited = root ? text : NULL;
    if (root && *keys && value && !json_equal(old, value))
        edited =
            put(scratch, format, text, root, keys, js_own(scratch, json_deep_copy(value)), err);
    else if (*keys && old && !value)
        edited = drop(scratch, format, text, root, keys, err);
    if (edited != text)
        edited = arena_strdup(arena, edited);
    arena_free(scratch);
    return edited;
}

static const char *update(struct arena *arena, const struct edit_format *format, const char *text,
                          const char *const *keys, const json_t *old, const json_t *value,
                          struct error *err)
{
    if (!text || json_equal(old, value))
        return text;
    if (!json_is_object(old) || !json_object_size(value))
        return edit_set(arena, format, text, keys, value, err);

    size_t count = count_keys(keys);
    const char **deeper = arena_array(arena, count + 2, sizeof *deeper);
    memcpy(deeper, keys, count * sizeof *keys);
    json_t *member;
    json_object_foreach ((json_t *)value, deeper[count], member)
        text =
            update(arena, format, text, deeper, json_object_get(old, deeper[count]), member, err);
    json_object_foreach ((json_t *)old, deeper[count], member)
        if (!json_object_get(value, deeper[count]))
            text = update(arena, format, text, deeper, member, NULL, err);
    return text;
}

const char *edit_update(struct arena *arena, const struct edit_format *format, const char *text,
                        const char *const *keys, const json_t *value, struct error *err)
{
    const json_t *root = format->read(arena, text, err);
    return root ? update(arena, format, text, keys, edit_find(root, keys), value, err) : NULL;
}
