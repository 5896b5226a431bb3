/*
 * From text to a request: checks a message's shape, and finds its version and its method. Each
 * receive_ function takes over the only reference to its message, because jansson does not make it
 * safe for two threads to drop theirs at once.
 */
#include "base/str.h"
#include "mcp/batch.h"
#include "mcp/host.h"
#include "mcp/rpc_methods.h"

#define NAME_LIMIT 80

/* Finishes a channel that has no request, taking over the reference to `response`. */
static void reply(struct mcp_channel channel, json_t *response)
{
    channel.finish(channel.data, response);
    json_decref(response);
}

static struct mcp_session read_session(struct mcp_server *server, const struct mcp_session *session)
{
    pthread_mutex_lock(&server->mutex);
    struct mcp_session copy = *session;
    pthread_mutex_unlock(&server->mutex);
    return copy;
}

/* The functions that check a request return the error response, or NULL. */

static json_t *take_version_from_meta(struct mcp_request *request, const json_t *meta)
{
    const char *name = json_string_value(json_object_get(meta, MCP_META("protocolVersion")));
    request->version = mcp_version_of(name);
    if (name && !request->version)
        return mcp_version_refuse(request->id, str_excerpt(request->arena, name, NAME_LIMIT));
    if (!name || !json_is_object(json_object_get(meta, MCP_META("clientCapabilities"))))
        return rpc_error(request->id, RPC_INVALID_PARAMS,
                         "Send initialize first, or give each request %s and %s in params._meta.",
                         MCP_META("protocolVersion"), MCP_META("clientCapabilities"));
    request->host = mcp_host_find(js_str(json_object_get(meta, MCP_META("clientInfo")), "name"));
    return NULL;
}

static json_t *take_version(struct mcp_request *request)
{
    const json_t *meta = js_at(request->params, "_meta");
    struct mcp_session session = read_session(request->server, request->session);
    request->is_remote = session.is_remote;
    bool has_session = session.version ? session.version < MCP_STATELESS
                                       : (request->method->flags & RPC_OPENING) != 0;
    if (!has_session || json_object_get(meta, MCP_META("protocolVersion")))
        return take_version_from_meta(request, meta);
    request->version = session.version ? session.version : MCP_LAST_WITH_HANDSHAKE;
    request->host = session.host;
    return NULL;
}

static json_t *check_request(struct mcp_request *request, const char *name)
{
    const struct rpc_method *method = request->method = rpc_method_find(name);
    if (!method)
        return rpc_error(request->id, RPC_METHOD_NOT_FOUND, "This server has no method \"%s\".",
                         str_excerpt(request->arena, name, NAME_LIMIT));
    if (request->params && !json_is_object(request->params))
        return rpc_error(request->id, RPC_INVALID_PARAMS, "The params must be an object.");
    json_t *refusal = take_version(request);
    if (refusal)
        return refusal;
    if (request->version < method->first || request->version > method->last)
        return rpc_error(request->id, RPC_METHOD_NOT_FOUND, "MCP %s has no method \"%s\".",
                         mcp_version_name(request->version), name);
    const json_t *cursor = js_at(request->params, "cursor");
    if ((method->flags & RPC_PAGED) && cursor && !json_is_null(cursor))
        return rpc_error(request->id, RPC_INVALID_PARAMS,
                         "This list has only one page. Leave out the cursor.");
    return NULL;
}

static void receive_request(struct mcp_server *server, struct mcp_session *session, json_t *message,
                            struct mcp_channel channel)
{
    struct arena *arena = arena_new();
    js_own(arena, message);
    json_t *params = js_at(message, "params");
    struct mcp_request *request = arena_alloc(arena, sizeof *request);
    *request = (struct mcp_request){.arena = arena,
                                    .server = server,
                                    .session = session,
                                    .channel = channel,
                                    .id = js_at(message, "id"),
                                    .params = json_is_null(params) ? NULL : params};
    json_t *refusal = check_request(request, js_str(message, "method"));
    if (refusal) {
        reply(channel, refusal);
        arena_free(arena);
    } else {
        mcp_request_start(request);
    }
}

static void receive_one(struct mcp_server *server, struct mcp_session *session, json_t *message,
                        struct mcp_channel channel)
{
    json_t *id = js_at(message, "id");
    const char *method = js_str(message, "method");
    if (!method && (js_at(message, "result") || js_at(message, "error"))) {
        reply(channel, NULL); /* a response, though this server asks nothing */
    } else if (!method || !str_eq(js_str(message, "jsonrpc"), "2.0") || (id && !rpc_is_id(id))) {
        reply(channel, rpc_error(id, RPC_INVALID_REQUEST,
                                 "This is not a JSON-RPC request. Send an object with "
                                 "\"jsonrpc\":\"2.0\", a method, and a string or integer id."));
    } else if (id) {
        receive_request(server, session, message, channel);
        return;
    } else {
        const json_t *target = js_at(message, "params.requestId");
        if (str_eq(method, "notifications/cancelled") && target)
            mcp_request_cancel(server, session, target);
        reply(channel, NULL);
    }
    json_decref(message);
}

static void receive_batch(struct mcp_server *server, struct mcp_session *session, json_t *messages,
                          struct mcp_channel channel)
{
    size_t count = json_array_size(messages);
    if (read_session(server, session).version != MCP_2025_03_26) {
        reply(channel, rpc_error(NULL, RPC_INVALID_REQUEST,
                                 "Only MCP 2025-03-26 has batches. Send each message by itself."));
    } else if (count == 0 || count > MCP_BATCH_LIMIT) {
        reply(channel, rpc_error(NULL, RPC_INVALID_REQUEST, "A batch must hold 1 to %d messages.",
                                 MCP_BATCH_LIMIT));
    } else {
        struct mcp_channel each = mcp_batch_channel(count, channel);
        js_each (message, messages)
            receive_one(server, session, json_deep_copy(message), each);
    }
    json_decref(messages);
}

void mcp_receive_parsed(struct mcp_server *server, struct mcp_session *session, json_t *message,
                        struct mcp_channel channel)
{
    if (json_is_array(message))
        receive_batch(server, session, message, channel);
    else
        receive_one(server, session, message, channel);
}

void mcp_receive(struct mcp_server *server, struct mcp_session *session, const char *text,
                 size_t length, struct mcp_channel channel)
{
    struct error err;
    json_t *message = js_parse(text, length, &err);
    if (!message) {
        struct rpc_id_finder finder = {0};
        rpc_find_id(&finder, text, length);
        reply(channel,
              rpc_error(finder.id, RPC_PARSE_ERROR,
                        "The message cannot be read as JSON: %s. Mend it and send it again.",
                        err.message));
        json_decref(finder.id);
    } else {
        mcp_receive_parsed(server, session, message, channel);
    }
}
