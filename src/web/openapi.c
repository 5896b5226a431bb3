#include "web/openapi.h"

#include "base/embed.h"

enum reach {
    ANY_TOOL,
    RUNS_ONLY,
};

/* The replies other than 200, by their names in data/openapi.json. */
static const struct {
    const char *status, *name;
    enum reach reach;
} failures[] = {
    {"400", "BadInput", ANY_TOOL}, {"401", "NoToken", ANY_TOOL},  {"403", "Foreign", ANY_TOOL},
    {"404", "NotFound", ANY_TOOL}, {"413", "TooLarge", ANY_TOOL}, {"415", "NotJson", ANY_TOOL},
    {"424", "Upstream", ANY_TOOL}, {"429", "Busy", RUNS_ONLY},    {"500", "Internal", ANY_TOOL},
};

static json_t *response_named(const char *name)
{
    return json_pack("{so}", "$ref", json_sprintf("#/components/responses/%s", name));
}

static json_t *responses(const struct op *op)
{
    bool is_run = op->flags & OP_RUNS;
    json_t *all = json_pack("{so}", "200", response_named(is_run ? "Run" : "Result"));
    for (size_t i = 0; i < COUNT(failures); i++)
        if (is_run || failures[i].reach == ANY_TOOL)
            js_set(all, failures[i].status, response_named(failures[i].name));
    return all;
}

static json_t *request_body(const struct op *op)
{
    json_t *schema = params_schema_exact(op->params);
    return json_pack("{sb s{s{so}}}", "required", js_at(schema, "required") != NULL, "content",
                     "application/json", "schema", schema);
}

json_t *openapi_document(struct arena *arena, const struct op *const *tools)
{
    json_t *document = js_read(arena, embed_text("openapi.json"));
    js_set_str(js_at(document, "info"), "version", CONSULT_VERSION);
    for (; *tools; tools++) {
        const struct op *op = *tools;
        js_set(js_at(document, "paths"), arena_printf(arena, OPENAPI_TOOL_PREFIX "%s", op->name),
               json_pack("{s{ss s[s] ss* ss so so}}", "post", "operationId", op->name, "tags",
                         op->group, "summary", op->summary, "description", op->description,
                         "requestBody", request_body(op), "responses", responses(op)));
    }
    return document;
}
