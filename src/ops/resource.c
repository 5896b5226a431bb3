#include "ops/resource.h"

#include <string.h>

#include "base/str.h"
#include "methods/report.h"
#include "methods/uri.h"
#include "ops/history.h"

#define MARKDOWN "text/markdown"
#define PLAIN "text/plain"

enum {
    LISTED_RUNS = 5
};

json_t *resource_templates(struct arena *arena)
{
    static const char *const rows[][4] = {
        {URI_PREFIX "{run_id}/responses/{slug}", "answer", "One panellist's whole answer",
         MARKDOWN},
        {URI_PREFIX "{run_id}/synthesis", "synthesis", "A run's verdict", MARKDOWN},
        {URI_PREFIX "{run_id}/attachments/{number}", "attachment", "An attachment, counting from 1",
         NULL},
    };
    json_t *templates = js_own(arena, json_array());
    for (size_t i = 0; i < COUNT(rows); i++)
        js_push(templates, json_pack("{ssssssss*}", "uriTemplate", rows[i][0], "name", rows[i][1],
                                     "description", rows[i][2], "mimeType", rows[i][3]));
    return templates;
}

/* A resource has no caller to check the scope for, so a fork's words are left to get_run. */
static int check_not_forked(struct arena *arena, struct store *store, const char *id,
                            struct error *err)
{
    const json_t *source = runs_source(store, arena, id, err);
    if (json_object_size(source))
        return fail_with(err, ERROR_RUN_NOT_FOUND,
                         "Run %s comes from a fork of a live session. Read it with get_run.", id);
    return source ? 0 : -1;
}

static void list_run(struct arena *arena, json_t *list, const char *id, const json_t *outcome)
{
    if (js_str(outcome, "synthesis"))
        js_push(list, json_pack("{sssoss}", "uri", uri_synthesis(arena, id), "name",
                                json_sprintf("%s synthesis", id), "mimeType", MARKDOWN));
    js_each (entry, js_at(outcome, "manifest"))
        if (js_str(entry, "resource_uri"))
            js_push(list, json_pack("{sssoss}", "uri", js_str(entry, "resource_uri"), "name",
                                    json_sprintf("%s %s", id, js_str_or(entry, "slug", "")),
                                    "mimeType", MARKDOWN));
}

json_t *resource_list(struct arena *arena, struct engine *engine, struct error *err)
{
    struct store *store = engine_borrow_store(engine, err);
    struct run_records recent = {0};
    json_t *list = store && runs_recent(store, arena, LISTED_RUNS, &recent, err) == 0
                       ? js_own(arena, json_array())
                       : NULL;
    for (size_t i = 0; list && i < recent.count; i++)
        if (check_not_forked(arena, store, recent.list[i].id, err) == 0)
            list_run(arena, list, recent.list[i].id,
                     runs_outcome(store, arena, recent.list[i].id, err));
    engine_return_store(engine, store);
    return list;
}

/* Clients that fill in a URI template escape the colon of a slug such as qwen3:4b. */
static const char *unescaped(struct arena *arena, const char *segment)
{
    return str_replace(arena, str_replace(arena, segment, "%3A", ":"), "%3a", ":");
}

static json_t *as_text(const char *media_type, const char *text)
{
    return text ? json_pack("{ssss}", "mimeType", media_type, "text", text) : NULL;
}

static json_t *as_content(const json_t *attachment)
{
    const char *data = js_str(attachment, "image_data");
    if (data)
        return json_pack("{ssss}", "mimeType", js_str(attachment, "media_type"), "blob", data);
    return as_text(PLAIN, js_str(attachment, "text"));
}

/* `path` is the run's id, a kind and perhaps a name. A new object, or NULL with no error for none.
 */
static json_t *find_content(struct arena *arena, struct store *store, const char *const *path,
                            struct error *err)
{
    struct run_record record;
    if (!path[0] || !path[1] || (path[2] && path[3]) ||
        runs_find(store, arena, path[0], &record, err) < 0 || report_check_kept(&record, err) < 0 ||
        check_not_forked(arena, store, record.id, err) < 0)
        return NULL;
    if (str_eq(path[1], "synthesis") && !path[2])
        return as_text(MARKDOWN, js_str(runs_outcome(store, arena, record.id, err), "synthesis"));
    if (str_eq(path[1], "responses") && path[2]) {
        const struct seat *seat =
            history_answer(arena, store, &record, unescaped(arena, path[2]), err);
        return seat ? as_text(MARKDOWN, seat->answer->text) : NULL;
    }
    double number;
    if (!str_eq(path[1], "attachments") || !str_to_number(path[2], &number) || number < 1 ||
        number > INT16_MAX)
        return NULL;
    const json_t *attachments = js_at(runs_inputs(store, arena, record.id, err), "attachments");
    return as_content(json_array_get(attachments, (size_t)number - 1));
}

json_t *resource_read(struct arena *arena, struct engine *engine, const char *uri,
                      struct error *err)
{
    struct store *store = engine_borrow_store(engine, err);
    if (!store)
        return NULL;
    error_set(err, ERROR_RUN_NOT_FOUND,
              "There is nothing at %s. Use a resource_uri from a run's result.",
              str_excerpt(arena, uri, 200));
    json_t *content = js_own(arena, find_content(arena, store, uri_split(arena, uri), err));
    engine_return_store(engine, store);
    if (!content && err->kind != ERROR_INTERNAL)
        err->kind = ERROR_RUN_NOT_FOUND;
    if (content)
        js_set_str(content, "uri", uri);
    return content;
}
