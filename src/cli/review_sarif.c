/* A review as SARIF 2.1.0, for code scanning and editors. */
#include "cli/review.h"

#include <string.h>

#include "base/alloc.h"
#include "base/format.h"
#include "base/str.h"

#define SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static const struct rule {
    const char *severity, *level, *meaning;
} rules[] = {
    {"critical", "error", "A breach, lost data or an outage in normal use"},
    {"high", "error", "Wrong behaviour that users will meet"},
    {"medium", "warning", "Wrong only in rare cases"},
    {"low", "note", "A fault that does little harm"},
};

/* Even a plain message has placeholders, {0}, and links, [text](target). */
static json_t *new_message(const char *text)
{
    bool has_link = strstr(text, "](") != NULL;
    struct buf out = {0};
    for (; *text; text++) {
        if (*text == '{' || *text == '}')
            buf_putc(&out, *text);
        else if (has_link && strchr("[]\\", *text))
            buf_putc(&out, '\\');
        buf_putc(&out, *text);
    }
    json_t *message = must(json_pack("{so}", "text", js_text(buf_text(&out))));
    buf_release(&out);
    return message;
}

static const char *uri_of(struct arena *arena, const char *path)
{
    struct buf uri = {0};
    for (; *path; path++) {
        unsigned char byte = (unsigned char)*path;
        if (byte < 0x80 && (str_is_word_byte(*path) || strchr("/-._~", byte)))
            buf_putc(&uri, *path);
        else
            buf_printf(&uri, "%%%02X", byte);
    }
    return buf_finish(&uri, arena);
}

static json_t *new_driver(void)
{
    json_t *driver = must(json_pack("{ssss}", "name", "consult", "version", CONSULT_VERSION));
    json_t *list = js_set(driver, "rules", json_array());
    for (const struct rule *rule = rules; rule < rules + COUNT(rules); rule++)
        js_push(list, json_pack("{sssos{ss}}", "id", rule->severity, "shortDescription",
                                new_message(rule->meaning), "defaultConfiguration", "level",
                                rule->level));
    return driver;
}

static const char *describe(struct arena *arena, const json_t *finding)
{
    struct buf text = {0};
    buf_puts(&text, js_str_or(finding, "problem", ""));
    js_each (other, js_at(finding, "also"))
        buf_printf(&text, "\n%s: %s", js_str_or(other, "agent", ""),
                   js_str_or(other, "problem", ""));
    if (js_str(finding, "fix"))
        buf_printf(&text, "\nFix: %s", js_str(finding, "fix"));
    buf_printf(&text, "\nFound by %s.", format_names(arena, js_at(finding, "found_by")));
    return buf_finish(&text, arena);
}

static json_t *new_result(struct arena *arena, const json_t *finding)
{
    const struct rule *rule = rules;
    while (rule + 1 < rules + COUNT(rules) && !str_eq(rule->severity, js_str(finding, "severity")))
        rule++;
    json_t *place = json_pack("{s{ssss}s{sO}}", "artifactLocation", "uri",
                              uri_of(arena, js_str_or(finding, "file", "")), "uriBaseId",
                              "%SRCROOT%", "region", "startLine", js_at(finding, "line"));
    return json_pack("{sssssos[{so}]s{sO}}", "ruleId", rule->severity, "level", rule->level,
                     "message", new_message(describe(arena, finding)), "locations",
                     "physicalLocation", place, "properties", "foundBy",
                     js_at(finding, "found_by"));
}

static void notify(json_t *notes, const char *level, const char *text)
{
    js_push(notes, json_pack("{ssso}", "level", level, "message", new_message(text)));
}

/* A result must have a real place, so a finding that is not grounded is one of these. */
static json_t *new_notifications(struct arena *arena, const json_t *result)
{
    json_t *notes = json_array();
    if (js_str(result, "partial_reason"))
        notify(notes, "error", js_str(result, "partial_reason"));
    js_each (finding, js_at(result, "findings"))
        if (!js_true(finding, "grounded"))
            notify(notes, "warning",
                   arena_printf(arena, "Not grounded, as %s: %s, %s: %s",
                                js_str_or(finding, "doubt", ""), js_str_or(finding, "severity", ""),
                                review_place(arena, finding), describe(arena, finding)));
    js_each (reviewer, js_at(result, "results"))
        if (js_str(reviewer, "reply"))
            notify(notes, "warning",
                   arena_printf(arena, "What %s wrote:\n%s", js_str_or(reviewer, "agent", ""),
                                js_str(reviewer, "reply")));
    js_each (remark, review_remarks(arena, result))
        notify(notes, "note", json_string_value(remark));
    return notes;
}

json_t *review_sarif(struct arena *arena, const json_t *result)
{
    json_t *results = json_array();
    js_each (finding, js_at(result, "findings"))
        if (js_true(finding, "grounded"))
            js_push(results, new_result(arena, finding));
    json_t *run =
        json_pack("{s{so}s[{sbso}]so}", "tool", "driver", new_driver(), "invocations",
                  "executionSuccessful", js_true(result, "complete"), "toolExecutionNotifications",
                  new_notifications(arena, result), "results", results);
    json_t *log = json_pack("{sssss[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", run);
    return js_own(arena, must(log));
}

void render_review_sarif(struct cli *cli, const json_t *result)
{
    console_print_json(&cli->out, review_sarif(cli->arena, result));
}
