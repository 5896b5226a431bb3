#include "mcp/rpc_methods.h"

#include "base/embed.h"
#include "base/str.h"
#include "mcp/host.h"
#include "mcp/prompts.h"
#include "mcp/tools.h"
#include "ops/resource.h"

#define URI_LIMIT 500

static json_t *introduction(const struct mcp_request *request)
{
    json_t *tools = request->is_remote ? json_object() : json_pack("{s:b}", "listChanged", true);
    return json_pack("{s:{s:o, s:{}, s:{}}, s:s}", "capabilities", "tools", tools, "prompts",
                     "resources", "instructions", embed_text("instructions.md"));
}

static void initialize(struct mcp_request *request)
{
    enum mcp_version version = mcp_version_of(js_str(request->params, "protocolVersion"));
    if (version == MCP_UNKNOWN || version > MCP_LAST_WITH_HANDSHAKE)
        version = MCP_LAST_WITH_HANDSHAKE;
    const struct mcp_host *host = mcp_host_find(js_str(request->params, "clientInfo.name"));
    pthread_mutex_lock(&request->server->mutex);
    request->session->version = version;
    request->session->host = host;
    pthread_mutex_unlock(&request->server->mutex);

    json_t *result = introduction(request);
    js_set_str(result, "protocolVersion", mcp_version_name(version));
    js_set(result, "serverInfo", mcp_server_info());
    mcp_request_answer(request, result);
}

static void discover(struct mcp_request *request)
{
    json_t *result = introduction(request);
    js_set(result, "supportedVersions", mcp_version_list());
    mcp_request_answer(request, result);
}

static void ping(struct mcp_request *request)
{
    mcp_request_answer(request, json_object());
}

static json_t *subscription(const struct mcp_request *request)
{
    return json_pack("{s:{s:O}}", "_meta", MCP_META("subscriptionId"), request->id);
}

/* Of the kinds asked for, it agrees only to changes of the tools, and only for a local client. */
static void listen_for_changes(struct mcp_request *request)
{
    if (!json_is_object(js_at(request->params, "notifications"))) {
        mcp_request_fail(request, RPC_INVALID_PARAMS, "Give params.notifications, as an object.");
        return;
    }
    json_t *agreed = subscription(request);
    json_t *kinds = js_set(agreed, "notifications", json_object());
    bool watches =
        !request->is_remote && js_true(request->params, "notifications.toolsListChanged");
    if (watches)
        js_set_bool(kinds, "toolsListChanged", true);
    uint64_t told = toolset_edition(request->server->tools);
    mcp_request_notify(request, "notifications/subscriptions/acknowledged", agreed);
    while (!mcp_request_wait_for_stop(request, MCP_WATCH_MS)) {
        uint64_t edition = watches ? toolset_edition(request->server->tools) : told;
        if (edition != told)
            mcp_request_notify(request, MCP_TOOLS_CHANGED, subscription(request));
        told = edition;
    }
    mcp_request_answer(request, subscription(request));
}

static void list_templates(struct mcp_request *request)
{
    mcp_request_answer(request,
                       json_pack("{s:O}", "resourceTemplates", resource_templates(request->arena)));
}

static void list_resources(struct mcp_request *request)
{
    struct error err;
    json_t *resources = resource_list(request->arena, request->server->engine, &err);
    if (resources)
        mcp_request_answer(request, json_pack("{s:O}", "resources", resources));
    else
        mcp_request_fail(request, RPC_INTERNAL_ERROR, "%s", err.message);
}

static enum rpc_code read_error_code(const struct mcp_request *request, enum error_kind kind)
{
    if (kind == ERROR_RUN_NOT_FOUND && request->version < MCP_STATELESS)
        return RPC_RESOURCE_NOT_FOUND;
    return kind == ERROR_INTERNAL ? RPC_INTERNAL_ERROR : RPC_INVALID_PARAMS;
}

static void read_resource(struct mcp_request *request)
{
    const char *uri = js_str(request->params, "uri");
    if (!uri) {
        mcp_request_fail(request, RPC_INVALID_PARAMS, "Give params.uri, as a string.");
        return;
    }
    struct error err;
    json_t *content = resource_read(request->arena, request->server->engine, uri, &err);
    if (content) {
        mcp_request_answer(request, json_pack("{s:[O]}", "contents", content));
        return;
    }
    json_t *response =
        rpc_error(request->id, read_error_code(request, err.kind), "%s", err.message);
    js_set(js_at(response, "error"), "data",
           json_pack("{s:s}", "uri", str_excerpt(request->arena, uri, URI_LIMIT)));
    mcp_request_respond(request, response);
}

#define ALWAYS MCP_OLDEST, MCP_NEWEST
#define WITH_HANDSHAKE MCP_OLDEST, MCP_LAST_WITH_HANDSHAKE
#define STATELESS MCP_STATELESS, MCP_NEWEST

static const struct rpc_method methods[] = {
    {"initialize", initialize, WITH_HANDSHAKE, RPC_OPENING},
    {"ping", ping, WITH_HANDSHAKE, RPC_OPENING},
    {"server/discover", discover, STATELESS, RPC_CACHEABLE},
    {"subscriptions/listen", listen_for_changes, STATELESS, RPC_SLOW | RPC_ENDLESS},
    {"tools/list", mcp_tools_list, ALWAYS, RPC_PAGED | RPC_CACHEABLE},
    {"tools/call", mcp_tools_call, ALWAYS, RPC_SLOW},
    {"prompts/list", mcp_prompts_list, ALWAYS, RPC_PAGED | RPC_CACHEABLE},
    {"prompts/get", mcp_prompts_get, ALWAYS, RPC_SLOW},
    {"resources/templates/list", list_templates, ALWAYS, RPC_PAGED | RPC_CACHEABLE},
    {"resources/list", list_resources, ALWAYS, RPC_SLOW | RPC_PAGED | RPC_CACHEABLE},
    {"resources/read", read_resource, ALWAYS, RPC_SLOW | RPC_CACHEABLE},
};

const struct rpc_method *rpc_method_find(const char *name)
{
    for (size_t i = 0; i < COUNT(methods); i++)
        if (str_eq(name, methods[i].name))
            return &methods[i];
    return NULL;
}
