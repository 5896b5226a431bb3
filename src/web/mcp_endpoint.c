/* Which session a message belongs to, and which HTTP status its response gets. */
#include "web/mcp_endpoint.h"

#include "base/str.h"
#include "mcp/rpc.h"
#include "os/clock.h"
#include "web/mcp_exchange.h"
#include "web/mcp_headers.h"

/* So a new session always finds an idle one to replace. */
_Static_assert(MCP_SESSION_LIMIT > WEB_CONNECTION_LIMIT + MCP_REQUEST_LIMIT, "too few sessions");

struct mcp_endpoint {
    struct arena *arena;
    struct mcp_server *server;
    struct mcp_sessions *sessions;
};

/* Takes over the reference to `response`. */
static void refuse(struct web_request *request, int status, json_t *response)
{
    web_reply_json(request, status, js_own(request->arena, response));
}

/* The server refuses a malformed message at once, so its code is known before the reply begins. */
static int64_t early_error(struct mcp_exchange *exchange)
{
    return js_int(mcp_exchange_response(exchange), "error.code", 0);
}

static int usual_status(struct mcp_exchange *exchange)
{
    int64_t code = early_error(exchange);
    return code == RPC_PARSE_ERROR || code == RPC_INVALID_REQUEST ? 400 : 200;
}

/* The server gets a copy of the message, since it may drop that on another thread. */
static struct mcp_exchange *hand_over(struct web_request *request, const json_t *message,
                                      struct mcp_sessions *sessions, struct mcp_session *session)
{
    struct mcp_endpoint *endpoint = request->data;
    struct mcp_exchange *exchange = mcp_exchange_new(request, endpoint->server, sessions, session);
    session = mcp_exchange_session(exchange);
    if (message)
        mcp_receive_parsed(endpoint->server, session, json_deep_copy(message),
                           mcp_exchange_channel(exchange));
    else
        mcp_receive(endpoint->server, session, request->body, request->body_length,
                    mcp_exchange_channel(exchange));
    return exchange;
}

static bool introduces_itself(const json_t *message)
{
    const json_t *meta = js_at(message, "params._meta");
    return json_is_string(json_object_get(meta, MCP_META("protocolVersion"))) &&
           json_is_object(json_object_get(meta, MCP_META("clientCapabilities")));
}

/* `message` is NULL for a body that is not JSON, which the server then reports. */
static void serve_stateless(struct web_request *request, const json_t *message)
{
    if (str_eq(js_str(message, "method"), "subscriptions/listen") &&
        !mcp_headers_accept_events(request)) {
        refuse(request, 406,
               rpc_error(js_at(message, "id"), RPC_INVALID_REQUEST,
                         "A subscription is an event stream. Add text/event-stream to Accept."));
        return;
    }
    struct mcp_session alone = {.is_remote = true, .version = MCP_STATELESS};
    struct mcp_exchange *exchange = hand_over(request, message, NULL, &alone);
    int64_t code = early_error(exchange);
    if (code == RPC_METHOD_NOT_FOUND)
        mcp_exchange_reply(exchange, 404);
    else if (code == RPC_INVALID_PARAMS && !introduces_itself(message))
        mcp_exchange_reply(exchange, 400);
    else
        mcp_exchange_reply(exchange, usual_status(exchange));
}

static void begin_session(struct web_request *request, const json_t *message)
{
    struct mcp_endpoint *endpoint = request->data;
    struct mcp_session fresh = {.is_remote = true};
    struct mcp_exchange *exchange = hand_over(request, message, NULL, &fresh);
    const struct mcp_session *settled = mcp_exchange_session(exchange);
    const char *id = settled->version ? mcp_sessions_add(endpoint->sessions, request->arena,
                                                         settled, clock_steady_ms())
                                      : NULL;
    if (id)
        web_add_header(request, MCP_SESSION_HEADER, id);
    mcp_exchange_reply(exchange, usual_status(exchange));
}

/* The session that the request names, to be given back. NULL means that it has been refused. */
static struct mcp_session *take_session(struct web_request *request, json_t *request_id)
{
    struct mcp_endpoint *endpoint = request->data;
    const char *id = web_header(request, MCP_SESSION_HEADER);
    struct mcp_session *session = mcp_sessions_take(endpoint->sessions, id, clock_steady_ms());
    if (!id)
        refuse(request, 400,
               rpc_error(request_id, RPC_INVALID_REQUEST,
                         "The header " MCP_SESSION_HEADER " is missing. Send initialize first, and "
                         "then the id that its reply gives."));
    else if (!session)
        refuse(request, 404,
               rpc_error(request_id, RPC_INVALID_REQUEST,
                         "That session has ended. Send initialize to begin another."));
    return session;
}

static void serve_in_session(struct web_request *request, const json_t *message)
{
    struct mcp_endpoint *endpoint = request->data;
    struct mcp_session *session = take_session(request, js_at(message, "id"));
    if (!session)
        return;
    struct mcp_exchange *exchange = hand_over(request, message, endpoint->sessions, session);
    mcp_exchange_reply(exchange, usual_status(exchange));
}

static void post(struct web_request *request)
{
    struct error ignored;
    const json_t *message =
        js_own(request->arena, js_parse(request->body, request->body_length, &ignored));
    json_t *refusal = mcp_headers_check(request, message);
    if (refusal)
        refuse(request, 400, refusal);
    else if (!message || mcp_headers_are_stateless(request, message))
        serve_stateless(request, message);
    else if (str_eq(js_str(message, "method"), "initialize"))
        begin_session(request, message);
    else
        serve_in_session(request, message);
}

static void end_session(struct web_request *request)
{
    struct mcp_endpoint *endpoint = request->data;
    struct mcp_session *session = take_session(request, NULL);
    if (!session)
        return;
    mcp_sessions_end(endpoint->sessions, session);
    mcp_session_cancel(endpoint->server, session);
    mcp_sessions_give_back(endpoint->sessions, session, clock_steady_ms());
    web_reply(request, 204, NULL, NULL, 0);
}

/* The server says nothing unasked, so there is no stream to GET. */
static const struct web_route routes[] = {
    {.method = "POST", .path = "/mcp", .handle = post, .body_limit = MCP_MESSAGE_LIMIT},
    {.method = "DELETE", .path = "/mcp", .handle = end_session},
    {0},
};

struct mcp_endpoint *mcp_endpoint_new(struct engine *engine, const char *groups, double wait_s,
                                      struct error *err)
{
    struct mcp_server *server = mcp_server_new(engine, groups, wait_s, err);
    if (!server)
        return NULL;
    struct arena *arena = arena_new();
    struct mcp_endpoint *endpoint = arena_alloc(arena, sizeof *endpoint);
    *endpoint = (struct mcp_endpoint){arena, server, mcp_sessions_new(arena)};
    return endpoint;
}

struct web_mount mcp_endpoint_mount(struct mcp_endpoint *endpoint)
{
    return (struct web_mount){routes, endpoint};
}

void mcp_endpoint_free(struct mcp_endpoint *endpoint)
{
    if (!endpoint)
        return;
    mcp_server_free(endpoint->server);
    arena_free(endpoint->arena);
}
