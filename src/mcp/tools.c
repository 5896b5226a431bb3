#include "mcp/tools.h"

#include "base/str.h"
#include "mcp/host.h"
#include "mcp/progress.h"
#include "mcp/work.h"
#include "ops/gate.h"

static json_t *describe(const struct op *op, enum mcp_version version)
{
    json_t *tool = json_pack("{s:s, s:s, s:o}", "name", op->name, "description", op->description,
                             "inputSchema", params_schema(op->params, op->flags & OP_IN_FULL));
    if (version >= MCP_WITH_ANNOTATIONS) {
        /* The two hints left out default to the cautious answer. */
        json_t *hints = js_set(tool, "annotations", json_object());
        js_set_bool(hints, "readOnlyHint", op->flags & OP_READ_ONLY);
        js_set_bool(hints, "openWorldHint", op->flags & (OP_RUNS | OP_OPEN_WORLD));
    }
    return tool;
}

/* Gives the edition that the session had. */
static uint64_t swap_edition(struct mcp_server *server, struct mcp_session *session,
                             uint64_t edition)
{
    pthread_mutex_lock(&server->mutex);
    uint64_t old = session->tools_edition;
    session->tools_edition = edition;
    pthread_mutex_unlock(&server->mutex);
    return old;
}

void mcp_session_watch(struct mcp_server *server, struct mcp_session *session,
                       struct mcp_channel channel)
{
    pthread_mutex_lock(&server->mutex);
    bool has_listed = session->tools_edition != 0;
    pthread_mutex_unlock(&server->mutex);
    if (!has_listed)
        return;
    uint64_t edition = toolset_edition(server->tools);
    if (swap_edition(server, session, edition) == edition)
        return;
    json_t *notification = rpc_notification(MCP_TOOLS_CHANGED, json_object());
    channel.notify(channel.data, notification);
    json_decref(notification);
}

static const struct op **offered_to(const struct mcp_request *request)
{
    return toolset_now(request->server->tools, request->arena, request->is_remote);
}

void mcp_tools_list(struct mcp_request *request)
{
    if (request->version < MCP_STATELESS)
        swap_edition(request->server, request->session, toolset_edition(request->server->tools));
    json_t *result = json_object(), *tools = js_set(result, "tools", json_array());
    for (const struct op **op = offered_to(request); *op; op++)
        js_push(tools, describe(*op, request->version));
    mcp_request_answer(request, result);
}

/* Some hosts show a model only the text, and some only the object, so each holds all of it. */
static void answer(struct mcp_request *request, json_t *outcome)
{
    json_t *result = json_pack("{s:[{s:s, s:s}]}", "content", "type", "text", "text",
                               js_dump(request->arena, outcome));
    if (request->version >= MCP_WITH_STRUCTURED_CONTENT)
        js_set(result, "structuredContent", json_incref(outcome));
    js_set_bool(result, "isError", json_is_false(js_at(outcome, "ok")));
    mcp_request_answer(request, result);
}

static void run(struct mcp_request *request, const struct op *op, json_t *args)
{
    struct caller agent = {
        .is_agent = true, .is_remote = request->is_remote, .wait_s = request->server->wait_s};
    agent.thread_id = js_str(request->params, "_meta.threadId");
    if (agent.wait_s < 0)
        agent.wait_s = mcp_host_wait_s(request->host, mcp_progress_begin(request).token != NULL);
    mcp_work(request, op, args, &agent, answer);
}

/* A model that still has the old list should learn why, so this is a result and not a fault. */
static bool refuse_if_off(struct mcp_request *request, const char *name)
{
    struct error err;
    const struct op *op = op_find(name, &err);
    if (!op || !(op->flags & OP_TOOL) || !gate_guards(op->group) || request->is_remote)
        return false;
    const struct catalog *catalog =
        catalog_load(request->arena, engine_home(request->server->engine), &err);
    if (catalog && gate_check(catalog, op, &(struct caller){.is_agent = true}, &err) == 0)
        return false;
    answer(request, js_own(request->arena, job_failure(&err, NULL)));
    return true;
}

static void refuse_name(struct mcp_request *request, const char *name)
{
    if (refuse_if_off(request, name))
        return;
    json_t *offered = js_own(request->arena, json_array());
    for (const struct op **op = offered_to(request); *op; op++)
        js_push(offered, js_text((*op)->name));
    name = str_excerpt(request->arena, name, 80);
    mcp_request_fail(request, RPC_INVALID_PARAMS,
                     "This server offers no tool \"%s\".%s See tools/list.", name,
                     str_suggest(request->arena, name, js_names(request->arena, offered)));
}

void mcp_tools_call(struct mcp_request *request)
{
    const char *name = js_str_or(request->params, "name", "");
    json_t *args = js_at(request->params, "arguments");
    args = json_is_null(args) ? NULL : args;
    const struct op **op = offered_to(request);
    while (*op && !str_eq((*op)->name, name))
        op++;

    if (!*op)
        refuse_name(request, name);
    else if (args && !json_is_object(args))
        mcp_request_fail(request, RPC_INVALID_PARAMS, "The arguments must be an object.");
    else
        run(request, *op, args);
}
