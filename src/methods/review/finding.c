#include "methods/review/finding.h"

#include <stdlib.h>
#include <string.h>

#include "base/lenient.h"
#include "base/list.h"
#include "base/str.h"

enum {
    MEDIUM = 2
};

const char *const severity_names[] = {"critical", "high", "medium", "low", NULL};

/* The value under the first of `keys` that the object has, in any case. */
static json_t *member(const json_t *object, const char *const *keys)
{
    for (; *keys; keys++) {
        const char *key;
        json_t *value;
        json_object_foreach ((json_t *)object, key, value)
            if (strlen(key) == strlen(*keys) && str_mentions(key, *keys) && !json_is_null(value))
                return value;
    }
    return NULL;
}

/* A list of strings counts as their lines. */
static const char *text_of(struct arena *arena, const json_t *item, const char *const *keys)
{
    const json_t *value = member(item, keys);
    if (json_is_object(value))
        return "";
    return str_trim(arena, str_join(arena, js_names(arena, value), "\n"));
}

static int severity_of(const char *word)
{
    static const char *const synonyms[][7] = {
        {"critical", "blocker", "fatal", "p0", NULL},
        {"high", "major", "error", "severe", "important", "p1", NULL},
        {"medium", "moderate", "warn", "p2", NULL},
        {"low", "minor", "nit", "info", "trivial", "p3", NULL},
    };
    for (size_t i = 0; i < COUNT(synonyms); i++)
        if (str_mentions_any(word, synonyms[i]))
            return (int)i;
    return MEDIUM;
}

/* 12, "12", "L12-14" and [12, 14] are all 12. */
static int64_t line_of(const json_t *value)
{
    if (json_is_array(value))
        value = json_array_get(value, 0);
    const char *text = json_string_value(value);
    double line = text ? (double)strtoll(text + strcspn(text, "0123456789"), NULL, 10)
                       : json_number_value(value);
    return line < 1 ? 0 : (int64_t)MIN(line, FINDING_LAST_LINE);
}

static const char *const problem_keys[] = {"problem", "issue",   "description", "message",
                                           "summary", "comment", "title",       NULL};
static const char *const file_keys[] = {"file", "path", "filename", "file_path", "location", NULL};

static bool add_item(struct arena *arena, struct findings *reading, const json_t *item)
{
    struct finding finding = {
        .severity = severity_of(text_of(arena, item, LIST("severity", "priority", "level"))),
        .file = text_of(arena, item, file_keys),
        .line = line_of(member(item, LIST("line", "lines", "line_number", "start_line"))),
        .kind = text_of(arena, item, LIST("kind", "category", "type")),
        .code = text_of(arena, item, LIST("code", "quote", "snippet")),
        .problem = text_of(arena, item, problem_keys),
        .fix = text_of(arena, item, LIST("fix", "suggestion", "recommendation", "remedy")),
    };
    /* A small model may hand back the form, unfilled. */
    bool is_form = str_starts(finding.file, "<") && str_starts(finding.problem, "<");
    if (!*finding.problem || is_form || reading->count == FINDINGS_PER_REPLY)
        return false;
    reading->list[reading->count++] = finding;
    return true;
}

static json_t *list_in(const json_t *object)
{
    json_t *list = member(object, LIST("findings", "issues"));
    return json_is_array(list) ? list : NULL;
}

static bool has_list(const json_t *object)
{
    return list_in(object) != NULL;
}

static bool is_item(const json_t *object)
{
    return member(object, problem_keys) && member(object, file_keys);
}

/* A reply that is nothing but the list, perhaps in a fence. */
static json_t *bare_list(struct arena *arena, const char *reply)
{
    char *text = str_trim(arena, reply);
    if (str_starts(text, "```") && str_ends(text + 3, "```")) {
        text[strlen(text) - 3] = '\0';
        text = str_trim(arena, text + strcspn(text, "[\n"));
    }
    if (*text != '[' || !str_ends(text, "]"))
        return NULL;
    const char *wrapped = arena_printf(arena, "{\"findings\": %s}", text);
    return list_in(lenient_find(arena, wrapped, has_list).object);
}

/* The findings that stand in the text one by one, in their order. */
static json_t *loose_items(struct arena *arena, const char *reply)
{
    json_t *items = js_own(arena, json_array());
    char *rest = arena_strdup(arena, reply);
    for (struct found_json found; json_array_size(items) < FINDINGS_PER_REPLY &&
                                  (found = lenient_find(arena, rest, is_item)).object;) {
        json_array_insert(items, 0, found.object);
        rest[found.start] = '\0';
    }
    return items;
}

static bool has_place(const struct findings *reading, size_t count, const struct finding *finding)
{
    for (size_t i = 0; i < count; i++)
        if (reading->list[i].line == finding->line && str_eq(reading->list[i].file, finding->file))
            return true;
    return false;
}

/* A list before the last may be a draft of it, so it adds only what it finds in other places. */
static void add_earlier_lists(struct arena *arena, struct findings *reading, char *rest)
{
    for (size_t lists = 0; lists < FINDINGS_PER_REPLY; lists++) {
        struct found_json found = lenient_find(arena, rest, has_list);
        if (!found.object)
            return;
        size_t later = reading->count;
        js_each (item, list_in(found.object))
            if (add_item(arena, reading, item) &&
                has_place(reading, later, &reading->list[reading->count - 1]))
                reading->count--;
        rest[found.start] = '\0';
    }
}

struct findings findings_read(struct arena *arena, const char *reply)
{
    struct found_json found = lenient_find(arena, reply, has_list);
    const json_t *list = found.object ? list_in(found.object) : bare_list(arena, reply);
    struct findings reading = {arena_array(arena, FINDINGS_PER_REPLY, sizeof *reading.list),
                               .is_whole = list != NULL};
    char *before = arena_strndup(arena, reply, found.object ? found.start : 0);
    reading.has_prose = found.object && !(str_blank(before) && str_blank(reply + found.end));
    /* An empty list does not make a clean review of a reply that has findings elsewhere. */
    if (!json_array_size(list)) {
        list = loose_items(arena, reply);
        reading.is_whole = reading.is_whole && !json_array_size(list) &&
                           !*text_of(arena, found.object, LIST("error"));
        *before = '\0';
    }
    js_each (item, list)
        if (!add_item(arena, &reading, item))
            reading.is_whole = false;
    add_earlier_lists(arena, &reading, before);
    return reading;
}
