#include "base/json.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/utf8.h"

#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

json_t *js_at(const json_t *root, const char *path)
{
    json_t *value = (json_t *)root;
    while (value && *path) {
        char key[64];
        size_t length = strcspn(path, ".");
        if (length >= sizeof key)
            return NULL;
        memcpy(key, path, length);
        key[length] = '\0';
        if (json_is_array(value))
            value =
                *key >= '0' && *key <= '9' ? json_array_get(value, strtoul(key, NULL, 10)) : NULL;
        else
            value = json_object_get(value, key);
        path += length + (path[length] == '.');
    }
    return value;
}

const char *js_str(const json_t *root, const char *path)
{
    return json_string_value(js_at(root, path));
}

const char *js_str_or(const json_t *root, const char *path, const char *fallback)
{
    const char *text = js_str(root, path);
    return text ? text : fallback;
}

int64_t js_int(const json_t *root, const char *path, int64_t fallback)
{
    const json_t *value = js_at(root, path);
    if (json_is_integer(value))
        return json_integer_value(value);
    double real = json_real_value(value);
    return json_is_real(value) && real > -9e18 && real < 9e18 ? (int64_t)real : fallback;
}

double js_num(const json_t *root, const char *path, double fallback)
{
    const json_t *value = js_at(root, path);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

bool js_true(const json_t *root, const char *path)
{
    const json_t *value = js_at(root, path);
    return json_is_true(value);
}

json_t *js_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    if (value)
        return value;
    struct buf repaired = {0};
    utf8_repair(&repaired, text, strlen(text));
    value = must(json_string(repaired.data));
    buf_release(&repaired);
    return value;
}

json_t *js_set(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0 ? value : NULL;
}

json_t *js_push(json_t *array, json_t *value)
{
    return json_array_append_new(array, value) == 0 ? value : NULL;
}

void js_set_str(json_t *object, const char *key, const char *text)
{
    js_set(object, key, js_text(text));
}

void js_set_int(json_t *object, const char *key, int64_t number)
{
    js_set(object, key, json_integer(number));
}

void js_set_num(json_t *object, const char *key, double number)
{
    js_set(object, key, json_real(number));
}

void js_set_bool(json_t *object, const char *key, bool flag)
{
    js_set(object, key, json_boolean(flag));
}

void js_set_optional(json_t *object, const char *key, const char *text)
{
    if (text)
        js_set_str(object, key, text);
}

void js_copy(json_t *to, const json_t *from, const char *key)
{
    json_t *value = json_object_get(from, key);
    if (value)
        json_object_set(to, key, value);
}

void js_merge(json_t *target, const json_t *patch)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)patch, key, value) {
        json_t *old = json_object_get(target, key);
        if (json_is_null(value))
            json_object_del(target, key);
        else if (json_is_object(value))
            js_merge(json_is_object(old) ? old : js_set(target, key, json_object()), value);
        else
            js_set(target, key, json_deep_copy(value));
    }
}

const char **js_names(struct arena *arena, const json_t *value)
{
    size_t most = json_object_size(value) + json_array_size(value) + 1, count = 0;
    const char **names = arena_array(arena, most + 1, sizeof *names);
    names[0] = json_string_value(value);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        names[count++] = key;
    js_each (item, value)
        if (json_is_string(item))
            names[count++] = json_string_value(item);
    return names;
}

static void drop_reference(void *value)
{
    json_decref(value);
}

json_t *js_own(struct arena *arena, json_t *value)
{
    return value ? arena_defer(arena, drop_reference, value) : NULL;
}

/* Whether a piece of output is the largest double, which at 15 digits rounds up out of range. */
static bool is_overflow(const struct buf *before, const char *bytes, size_t length)
{
    static const char digits[] = "1.79769313486232e308";
    size_t sign = length && *bytes == '-';
    if (length - sign != strlen(digits) || memcmp(bytes + sign, digits, length - sign))
        return false;
    /* A piece of a string follows a quote or an escape. */
    return !before->length || strchr("[,: \n", before->data[before->length - 1]);
}

static int append(const char *bytes, size_t length, void *data)
{
    struct buf *out = data;
    bool overflows = is_overflow(out, bytes, length);
    buf_add(out, bytes, length);
    if (overflows)
        out->data[out->length - strlen("2e308")] = '1';
    return 0;
}

void js_write(struct buf *out, const json_t *value, size_t flags)
{
    json_dump_callback(value, append, out, DUMP_FLAGS | (flags ? flags : JSON_COMPACT));
}

char *js_dump(struct arena *arena, const json_t *value)
{
    struct buf out = {0};
    js_write(&out, value, 0);
    return buf_finish(&out, arena);
}

static int use_room(const char *bytes, size_t length, void *data)
{
    (void)bytes;
    size_t *room = data;
    if (length > *room)
        return -1;
    *room -= length;
    return 0;
}

bool js_fits(const json_t *value, size_t limit)
{
    return json_dump_callback(value, use_room, &limit, DUMP_FLAGS | JSON_COMPACT) == 0;
}

size_t js_size(const json_t *value)
{
    return json_dumpb(value, NULL, 0, DUMP_FLAGS | JSON_COMPACT);
}
