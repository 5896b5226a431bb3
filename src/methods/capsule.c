#include "methods/capsule.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/lenient.h"
#include "base/str.h"
#include "base/template.h"

#define DIGITS "0123456789"

enum {
    SENTENCE_BYTES = 400,
    MOST_ITEMS = 6,
    MOST_FINDINGS = 25
};

const char *const capsule_kinds[] = {"decision", "research", "review", NULL};

struct synonym {
    const char *written, *meant;
};

static const struct synonym verdicts[] = {
    {"ship", "ship"},
    {"approve", "ship"},
    {"approved", "ship"},
    {"lgtm", "ship"},
    {"changes_requested", "changes_requested"},
    {"request_changes", "changes_requested"},
    {"needs_changes", "changes_requested"},
    {"discuss", "discuss"},
    {0},
};

static const struct synonym severities[] = {
    {"critical", "critical"},
    {"blocker", "critical"},
    {"high", "high"},
    {"major", "high"},
    {"medium", "medium"},
    {"moderate", "medium"},
    {"low", "low"},
    {"minor", "low"},
    {"nit", "low"},
    {"info", "low"},
    {0},
};

/* Matches whatever the case, and whether words are joined by spaces, dashes or underscores. */
static const char *meaning(const struct synonym *synonyms, const char *written)
{
    for (; written && synonyms->written; synonyms++) {
        const char *a = written, *b = synonyms->written;
        while (*a && (strchr(" -", *a) ? '_' : tolower((unsigned char)*a)) == *b)
            a++, b++;
        if (!*a && !*b)
            return synonyms->meant;
    }
    return NULL;
}

/* Small models hand the form back with its dots still in. */
static bool says_something(const char *text)
{
    return text && text[strspn(text, ". \t\r\n")] && strcmp(text, "…");
}

/* A string, or the first one in an object or list that a model has wrapped round it. */
static const char *text_of(const json_t *value)
{
    if (json_is_object(value))
        value = json_object_iter_value(json_object_iter((json_t *)value));
    else if (json_is_array(value))
        value = json_array_get(value, 0);
    return says_something(json_string_value(value)) ? json_string_value(value) : NULL;
}

static void take_text(struct arena *arena, json_t *to, const json_t *from, const char *key)
{
    const char *text = text_of(js_at(from, key));
    js_set_str(to, key, text ? str_excerpt(arena, text, SENTENCE_BYTES) : NULL);
}

static void take_list(struct arena *arena, json_t *to, const json_t *from, const char *key)
{
    json_t *list = js_set(to, key, json_array());
    const json_t *given = js_at(from, key);
    if (!json_is_array(given) && text_of(given))
        js_push(list, js_text(str_excerpt(arena, text_of(given), SENTENCE_BYTES)));
    js_each (item, given)
        if (text_of(item) && json_array_size(list) < MOST_ITEMS)
            js_push(list, js_text(str_excerpt(arena, text_of(item), SENTENCE_BYTES)));
}

/* 0.8, 80 and "80%" all mean the same. A word is not turned into a number that nobody gave. */
static json_t *read_confidence(struct arena *arena, const json_t *from)
{
    const char *text = js_str(from, "confidence");
    double value = js_num(from, "confidence", -1);
    if (text)
        str_to_number(str_replace(arena, text, "%", ""), &value);
    if (value > 10 || str_ends(text, "%"))
        value /= 100;
    return value >= 0 && value <= 1 ? json_real(value) : json_null();
}

/* [12, 14] from that, from 12, or from text such as "L12-14". */
static json_t *read_lines(struct arena *arena, const json_t *value)
{
    const char *text = value ? js_dump(arena, value) : "";
    char *rest;
    long first = strtol(text + strcspn(text, DIGITS), &rest, 10);
    long last = strtol(rest + strcspn(rest, DIGITS), NULL, 10);
    return first > 0 ? json_pack("[II]", (json_int_t)first, (json_int_t)MAX(first, last))
                     : json_null();
}

static bool fits_decision(const json_t *object)
{
    return says_something(js_str(object, "position")) &&
           (js_at(object, "kind") || js_at(object, "confidence") ||
            js_at(object, "recommendation") || js_at(object, "key_points"));
}

static void take_decision(struct arena *arena, json_t *to, const json_t *from)
{
    take_text(arena, to, from, "position");
    take_text(arena, to, from, "recommendation");
    take_list(arena, to, from, "key_points");
    take_list(arena, to, from, "unique_claims");
    take_list(arena, to, from, "caveats");
}

static bool fits_research(const json_t *object)
{
    const json_t *claims = js_at(object, "claims");
    return text_of(json_is_array(claims) ? json_array_get(claims, 0) : claims) &&
           (js_at(object, "kind") || js_at(object, "confidence") || js_at(object, "evidence"));
}

static void take_research(struct arena *arena, json_t *to, const json_t *from)
{
    take_list(arena, to, from, "claims");
    take_list(arena, to, from, "evidence");
    take_list(arena, to, from, "uncertainties");
    take_list(arena, to, from, "sources_cited");
}

static bool fits_review(const json_t *object)
{
    return meaning(verdicts, js_str(object, "overall_verdict")) != NULL;
}

static void take_review(struct arena *arena, json_t *to, const json_t *from)
{
    js_set_str(to, "overall_verdict", meaning(verdicts, js_str(from, "overall_verdict")));
    json_t *findings = js_set(to, "findings", json_array());
    js_each (given, js_at(from, "findings")) {
        const char *summary = text_of(json_is_string(given) ? given : js_at(given, "summary"));
        if (!summary || json_array_size(findings) == MOST_FINDINGS)
            continue;
        json_t *finding = js_push(findings, json_object());
        js_set_str(finding, "severity", meaning(severities, js_str(given, "severity")));
        take_text(arena, finding, given, "file");
        js_set(finding, "line_range", read_lines(arena, js_at(given, "line_range")));
        take_text(arena, finding, given, "category");
        js_set_str(finding, "summary", str_excerpt(arena, summary, SENTENCE_BYTES));
        take_text(arena, finding, given, "suggestion");
    }
}

/* In the order of capsule_kinds. */
static const struct {
    bool (*fits)(const json_t *object);
    void (*take)(struct arena *arena, json_t *to, const json_t *from);
} readers[] = {
    {fits_decision, take_decision},
    {fits_research, take_research},
    {fits_review, take_review},
};

const char *capsule_form(struct arena *arena, const char *kind)
{
    return template_fill(arena, arena_printf(arena, "capsule-%s", kind), NULL);
}

json_t *capsule_read(struct arena *arena, const char *kind, const char *text, const char **prose)
{
    int index = str_index(capsule_kinds, kind);
    struct found_json found = {0};
    if (index >= 0)
        found = lenient_find(arena, text, readers[index].fits);
    if (prose) {
        struct buf around = {0};
        buf_add(&around, text, found.start);
        buf_puts(&around, text + found.end);
        const char *rest = buf_finish(&around, arena);
        *prose = str_blank(rest) ? text : str_trim(arena, rest);
    }
    if (index < 0 || !found.object)
        return NULL;
    json_t *capsule = js_own(arena, json_pack("{ss}", "kind", kind));
    readers[index].take(arena, capsule, found.object);
    js_set(capsule, "confidence", read_confidence(arena, found.object));
    return capsule;
}

static void add_value(struct arena *arena, struct buf *out, const json_t *value)
{
    if (json_is_string(value))
        buf_printf(out, " %s", json_string_value(value));
    else if (json_is_number(value) || json_is_array(value))
        buf_printf(out, " %s", js_dump(arena, value));
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        add_value(arena, out, member);
}

const char *capsule_as_markdown(struct arena *arena, const json_t *capsule)
{
    struct buf out = {0};
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)capsule, key, value) {
        if (!strcmp(key, "kind") || json_is_null(value) ||
            (json_is_array(value) && !json_array_size(value)))
            continue;
        buf_separate(&out, "\n");
        buf_printf(&out, "- %s:", str_replace(arena, key, "_", " "));
        if (!json_is_array(value))
            add_value(arena, &out, value);
        js_each (item, value) {
            buf_puts(&out, "\n  -");
            add_value(arena, &out, item);
        }
    }
    return buf_finish(&out, arena);
}
