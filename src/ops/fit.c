#include "ops/fit.h"

#include <string.h>

#include "base/str.h"
#include "base/utf8.h"

#define CUT_MARK " […]"

/* What is done to everything below the top level. Each is tried in turn, until the result fits. */
static const struct level {
    size_t string_bytes, list_items;
    const char *dropped[8];
} levels[] = {
    {400, 4, {NULL}},
    {200, 2, {NULL}},
    {160,
     1,
     {"latency_ms", "tokens_in", "tokens_out", "privacy_tier", "kind", "also", "code", NULL}},
    {160, 0, {"recommendation", "resource_uri", "cost_usd", "source", NULL}},
    {80, 0, {"model_id", "stance", NULL}},
    {80, 0, {"capsule", "error", "reason", NULL}},
};

/* How many bytes of `text` take no more than `room` once they are escaped. */
static size_t escaped_within(const char *text, size_t room)
{
    size_t length = 0;
    for (; text[length]; length++) {
        unsigned char byte = (unsigned char)text[length];
        size_t size = byte == '"' || byte == '\\' ? 2 : 1;
        if (byte < ' ')
            size = strchr("\n\r\t\b\f", byte) ? 2 : 6;
        if (size > room)
            break;
        room -= size;
    }
    return utf8_floor(text, length);
}

static void cut_string(json_t *string, size_t room)
{
    const char *text = json_string_value(string);
    if (!text[escaped_within(text, room)])
        return;
    struct buf kept = {0};
    buf_add(&kept, text, escaped_within(text, room - MIN(room, strlen(CUT_MARK))));
    buf_puts(&kept, CUT_MARK);
    json_string_set(string, kept.data);
    buf_release(&kept);
}

static void keep_first(json_t *array, size_t count)
{
    while (json_array_size(array) > count)
        json_array_remove(array, json_array_size(array) - 1);
}

static void thin(json_t *value, const struct level *level)
{
    if (json_is_string(value) && !str_starts(json_string_value(value), "consult://"))
        cut_string(value, level->string_bytes);
    js_each (item, value)
        thin(item, level);

    const char *key;
    json_t *member;
    void *next;
    json_object_foreach_safe (value, next, key, member) {
        /* A range of lines is one value, and a shorter list of who agrees would be untrue. */
        if (!json_is_number(json_array_get(member, 0)) && strcmp(key, "found_by"))
            keep_first(member, level->list_items);
        bool is_empty = json_is_null(member) || (json_is_array(member) && !json_array_size(member));
        if (str_index(level->dropped, key) >= 0 || (is_empty && level->dropped[0]))
            json_object_del(value, key);
        else
            thin(member, level);
    }
}

static json_t *largest(json_t *result, json_type type)
{
    const char *key;
    json_t *member, *found = NULL;
    json_object_foreach (result, key, member)
        if (json_typeof(member) == type && (!found || js_size(member) > js_size(found)))
            found = member;
    return found;
}

static void thin_lists(json_t *result, const struct level *level)
{
    const char *key;
    json_t *member;
    json_object_foreach (result, key, member)
        if (json_is_array(member))
            thin(member, level);
}

/* The size of the longest string that is inside a list, at any depth. */
static size_t longest_in_lists(json_t *value, bool in_list)
{
    if (json_is_string(value))
        return in_list ? js_size(value) : 0;
    size_t longest = 0, size;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        if ((size = longest_in_lists(member, in_list)) > longest)
            longest = size;
    js_each (item, value)
        if ((size = longest_in_lists(item, true)) > longest)
            longest = size;
    return longest;
}

static void shrink_details(json_t *result, size_t target)
{
    /* Whole answers side by side come down together, and by no more than they must. */
    struct level gentle = {target, SIZE_MAX, {NULL}};
    size_t longest = longest_in_lists(result, false);
    for (; gentle.string_bytes > levels[0].string_bytes;
         gentle.string_bytes -= gentle.string_bytes / 8) {
        if (gentle.string_bytes >= longest)
            continue; /* nothing would be cut, and measuring a large result is slow */
        if (js_fits(result, target))
            return;
        thin_lists(result, &gentle);
    }
    for (size_t i = 0; i < COUNT(levels) && !js_fits(result, target); i++)
        thin_lists(result, &levels[i]);
    json_t *list;
    while (!js_fits(result, target) && json_array_size(list = largest(result, JSON_ARRAY)))
        keep_first(list, json_array_size(list) * 3 / 4);
}

/* These answers are nowhere else, so they share most of the room, and get_run is not promised. */
static json_t *fit_unsaved(json_t *result, size_t limit)
{
    json_t *answers = json_deep_copy(js_at(result, "answers"));
    size_t share = limit * 2 / 3 / MAX(json_array_size(answers), 1);
    js_each (answer, answers)
        cut_string(js_at(answer, "text"),
                   share - MIN(share, js_size(answer) - js_size(js_at(answer, "text"))));
    json_t *rest = json_deep_copy(result);
    json_object_del(rest, "answers");
    json_object_del(rest, "unsaved");
    js_set_str(
        rest, "truncated",
        "This result was cut to fit. answers_file, if there is one, has every answer whole.");
    json_t *fitted = fit_result(rest, limit - MIN(limit, js_size(answers) + 32));
    js_copy(fitted, rest, "truncated");
    js_set_bool(fitted, "unsaved", true);
    js_set(fitted, "answers", answers);
    json_decref(rest);
    return fitted;
}

json_t *fit_result(json_t *result, size_t limit)
{
    if (js_fits(result, limit))
        return json_incref(result);
    if (js_true(result, "unsaved"))
        return fit_unsaved(result, limit);
    result = json_deep_copy(result);
    const char *id = js_str(result, "run_id");
    js_set(
        result, "truncated",
        id ? json_sprintf("This result was cut to fit. get_run(run_id=\"%s\", offset=0) pages the "
                          "whole of it, and with a slug, one answer.",
                          id)
           : json_string("This result was cut to fit. Ask for less at a time."));

    /* The verdict is the longest string. The details leave it up to three quarters of the room. */
    json_t *verdict = largest(result, JSON_STRING);
    size_t size = js_size(verdict);
    shrink_details(result, limit + size - MIN(size, limit * 3 / 4));
    for (int tries = 0; tries < 8 && (size = js_size(result)) > limit; tries++) {
        json_t *string = largest(result, JSON_STRING);
        size_t room = js_size(string) - 2;
        cut_string(string, room - MIN(room, size - limit));
    }
    return result;
}

int fit_page(json_t *result, const char *text, int64_t offset, size_t limit, struct error *err)
{
    size_t total = strlen(text);
    if (offset < 0 || (size_t)offset > total)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "offset is past the end of the text, which has %zu bytes. Use the "
                         "next_offset of the page before.",
                         total);
    size_t start = utf8_floor(text, (size_t)offset), length = total - start;
    js_set_str(result, "text", "");
    js_set_int(result, "total_bytes", (int64_t)total);
    js_set_int(result, "next_offset", (int64_t)total);
    if (limit)
        length = escaped_within(text + start, limit - MIN(limit, js_size(result)));
    js_set(result, "text", json_stringn(text + start, length));
    if (start + length < total)
        js_set_int(result, "next_offset", (int64_t)(start + length));
    else
        json_object_del(result, "next_offset");
    return 0;
}
