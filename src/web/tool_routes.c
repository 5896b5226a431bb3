#include "web/tool_routes.h"

#include "base/str.h"
#include "mcp/host.h"
#include "ops/toolset.h"
#include "web/calls.h"
#include "web/openapi.h"

#define NAME_LIMIT 80

struct web_tools {
    struct arena *arena;
    const struct op **offered;
    struct caller caller;
    struct web_calls *calls;
};

static void call_tool(struct web_request *request)
{
    struct web_tools *tools = request->data;
    json_t *names = js_own(request->arena, json_array());
    for (const struct op **op = tools->offered; *op; op++) {
        if (str_eq((*op)->name, request->rest)) {
            web_call(tools->calls, request, *op, &tools->caller);
            return;
        }
        js_push(names, js_text((*op)->name));
    }
    const char *name = str_excerpt(request->arena, request->rest, NAME_LIMIT);
    web_refuse(request, 404, "This server offers no tool \"%s\".%s GET /tools lists them.", name,
               str_suggest(request->arena, name, js_names(request->arena, names)));
}

static void list_tools(struct web_request *request)
{
    const struct web_tools *tools = request->data;
    json_t *result = js_own(request->arena, json_object());
    json_t *list = js_set(result, "tools", json_array());
    for (const struct op **op = tools->offered; *op; op++)
        js_push(list, json_pack("{ss ss ss so}", "name", (*op)->name, "group", (*op)->group,
                                "description", (*op)->description, "inputSchema",
                                params_schema_exact((*op)->params)));
    web_reply_json(request, 200, result);
}

static void describe(struct web_request *request)
{
    const struct web_tools *tools = request->data;
    web_reply_json(request, 200, openapi_document(request->arena, tools->offered));
}

static void report_health(struct web_request *request)
{
    web_reply_json(request, 200, js_own(request->arena, json_pack("{sb}", "ok", true)));
}

static const struct web_route routes[] = {
    {.method = "POST", .path = OPENAPI_TOOL_PREFIX, .handle = call_tool, .flags = WEB_PREFIX},
    {.method = "GET", .path = "/tools", .handle = list_tools},
    {.method = "GET", .path = "/openapi.json", .handle = describe},
    {.method = "GET", .path = "/health", .handle = report_health, .flags = WEB_OPEN},
    {0},
};

struct web_tools *web_tools_new(struct engine *engine, const char *groups, double wait_s,
                                struct error *err)
{
    struct arena *arena = arena_new();
    const struct op **offered = toolset_load(arena, engine, groups, true, err);
    if (!offered) {
        arena_free(arena);
        return NULL;
    }
    struct web_tools *tools = arena_alloc(arena, sizeof *tools);
    *tools = (struct web_tools){
        .arena = arena,
        .offered = offered,
        .caller = {.is_agent = true,
                   .is_remote = true,
                   .wait_s = wait_s < 0 ? mcp_host_wait_s(NULL, false) : wait_s},
        .calls = web_calls_new(engine),
    };
    return tools;
}

struct web_mount web_tools_mount(struct web_tools *tools)
{
    return (struct web_mount){routes, tools};
}

void web_tools_free(struct web_tools *tools)
{
    if (!tools)
        return;
    web_calls_free(tools->calls);
    arena_free(tools->arena);
}
