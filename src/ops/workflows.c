#include "ops/workflows.h"

#include "backends/agents/agents.h"
#include "base/str.h"
#include "base/template.h"
#include "catalog/workflow.h"
#include "ops/call.h"
#include "ops/table.h"
#include "os/path.h"

enum {
    QUOTED_REQUEST_BYTES = 1000
};

static json_t *describe_all(const struct catalog *catalog)
{
    json_t *list = json_array();
    const char *name;
    json_t *workflow;
    json_object_foreach (js_at(catalog->settings, "workflows"), name, workflow) {
        size_t calls = 0;
        js_each (stage, js_at(workflow, "stages"))
            calls += json_array_size(js_at(stage, "consultants"));
        const char *file = workflow_file(catalog, name);
        json_t *entry = js_push(list, json_object());
        js_set_str(entry, "name", name);
        js_set_str(entry, "description", js_str_or(workflow, "description", ""));
        js_set_bool(entry, "context", js_true(workflow, "context"));
        js_set_int(entry, "stages", (int64_t)json_array_size(js_at(workflow, "stages")));
        js_set_int(entry, "calls", (int64_t)calls);
        js_set_str(entry, "file", file ? path_display(catalog->arena, file) : NULL);
    }
    return list;
}

static int list_workflows(struct op_call *call, json_t *result, struct error *err)
{
    const struct catalog *catalog = op_catalog(call, err);
    if (!catalog)
        return -1;
    js_set(result, "workflows", describe_all(catalog));
    return 0;
}

const struct op op_list_workflows = {
    .name = "list_workflows",
    .group = "workflows",
    .summary = "List the workflows",
    .params = NO_PARAMS,
    .flags = OP_READ_ONLY | OP_PAGE,
    .handler = list_workflows,
};

json_t *workflows_offered(struct arena *arena, struct engine *engine)
{
    if (agents_are_above())
        return js_own(arena, json_array());
    struct error ignored;
    const struct catalog *catalog = catalog_load(arena, engine_home(engine), &ignored);
    return js_own(arena,
                  describe_all(catalog ? catalog : catalog_built_in(arena, engine_home(engine))));
}

const char *workflows_fault(const json_t *result)
{
    if (js_at(result, "outputs.0"))
        return NULL;
    return js_str_or(result, "error.message",
                     js_str_or(result, "partial_reason", "That run is not a workflow's."));
}

static const char *remarks_on(struct arena *arena, const json_t *result)
{
    struct buf text = {0};
    static const char *const warnings[] = {"partial_reason", "notice"};
    for (size_t i = 0; i < COUNT(warnings); i++)
        if (js_str(result, warnings[i]))
            buf_printf(&text, "- %s\n", js_str(result, warnings[i]));
    js_each (note, js_at(result, "diagnostics"))
        buf_printf(&text, "- %s\n", json_string_value(note));
    buf_separate(&text, "\n");
    buf_printf(&text, "Run %s: %lld calls, %lld tokens in and %lld out, %s%s.",
               js_str_or(result, "run_id", ""), (long long)js_int(result, "usage.calls", 0),
               (long long)js_int(result, "usage.tokens_in", 0),
               (long long)js_int(result, "usage.tokens_out", 0),
               js_true(result, "cost_known") ? "" : "at most ",
               money_format(arena, money_from_usd(js_num(result, "cost_usd", 0))));
    return buf_finish(&text, arena);
}

const char *workflows_message(struct arena *arena, const json_t *result, const char *request)
{
    /* Each is a block quote, so that no output can pass for the user's own words. */
    struct buf outputs = {0};
    js_each (output, js_at(result, "outputs")) {
        buf_separate(&outputs, "\n\n");
        const char *text = str_replace(arena, js_str_or(output, "text", ""), "\r", "");
        buf_printf(&outputs, "## %s (%s)\n\n> %s", js_str_or(output, "label", ""),
                   js_str_or(output, "model_id", ""),
                   str_replace(arena, str_trim(arena, text), "\n", "\n> "));
    }
    const char *asked = str_blank(request)
                            ? "."
                            : arena_printf(arena, " with this request: %s",
                                           str_excerpt(arena, request, QUOTED_REQUEST_BYTES));
    return template_fill(arena, "workflow-result", "workflow", js_str(result, "workflow"),
                         "request", asked, "outputs", buf_finish(&outputs, arena), "remarks",
                         remarks_on(arena, result), NULL);
}
