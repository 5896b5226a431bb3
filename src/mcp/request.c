#include "mcp/request.h"

#include "os/clock.h"
#include "os/thread.h"

static void *work(void *data)
{
    struct mcp_request *request = data;
    struct mcp_server *server = request->server;
    request->method->handle(request);

    pthread_mutex_lock(&server->mutex);
    struct mcp_request **link = &server->working;
    while (*link != request)
        link = &(*link)->next;
    *link = request->next;
    arena_free(request->arena);
    pthread_cond_broadcast(&server->changed);
    pthread_mutex_unlock(&server->mutex);
    return NULL;
}

static bool enlist(struct mcp_request *request)
{
    struct mcp_server *server = request->server;
    pthread_mutex_lock(&server->mutex);
    size_t count = 0;
    struct mcp_request **link = &server->working;
    for (; *link; link = &(*link)->next)
        count++;
    if (count < MCP_REQUEST_LIMIT)
        *link = request;
    pthread_mutex_unlock(&server->mutex);
    return count < MCP_REQUEST_LIMIT;
}

void mcp_request_start(struct mcp_request *request)
{
    if (!(request->method->flags & RPC_SLOW)) {
        request->method->handle(request);
    } else if (enlist(request)) {
        pthread_detach(thread_start(work, request));
        return;
    } else {
        mcp_request_fail(
            request, RPC_INTERNAL_ERROR,
            "The server is at its limit of %d requests at once. Send this one again when "
            "another has ended.",
            MCP_REQUEST_LIMIT);
    }
    arena_free(request->arena);
}

void mcp_request_cancel(struct mcp_server *server, const struct mcp_session *session,
                        const json_t *id)
{
    pthread_mutex_lock(&server->mutex);
    for (struct mcp_request *request = server->working; request; request = request->next)
        if (!request->answered && request->session == session &&
            (!id || json_equal(request->id, id)))
            request->stop = STOP_CANCEL;
    pthread_cond_broadcast(&server->changed);
    pthread_mutex_unlock(&server->mutex);
}

void mcp_session_cancel(struct mcp_server *server, const struct mcp_session *session)
{
    mcp_request_cancel(server, session, NULL);
}

enum stop mcp_request_stop(struct mcp_request *request)
{
    pthread_mutex_lock(&request->server->mutex);
    enum stop stop = request->stop;
    pthread_mutex_unlock(&request->server->mutex);
    return stop;
}

bool mcp_request_wait_for_stop(struct mcp_request *request, int64_t timeout_ms)
{
    struct mcp_server *server = request->server;
    int64_t deadline = clock_steady_ms() + timeout_ms;
    pthread_mutex_lock(&server->mutex);
    while (request->stop == STOP_NONE && clock_steady_ms() < deadline)
        thread_wait(&server->changed, &server->mutex, deadline - clock_steady_ms());
    bool stopped = request->stop != STOP_NONE;
    pthread_mutex_unlock(&server->mutex);
    return stopped;
}

void mcp_request_notify(struct mcp_request *request, const char *method, json_t *params)
{
    json_t *notification = rpc_notification(method, params);
    if (mcp_request_stop(request) != STOP_CANCEL)
        request->channel.notify(request->channel.data, notification);
    json_decref(notification);
}

void mcp_request_respond(struct mcp_request *request, json_t *response)
{
    /* In one step, so that a cancel either silences the request or finds it answered. */
    struct mcp_server *server = request->server;
    pthread_mutex_lock(&server->mutex);
    request->answered = true;
    bool cancelled = request->stop == STOP_CANCEL;
    pthread_cond_broadcast(&server->changed);
    pthread_mutex_unlock(&server->mutex);

    request->channel.finish(request->channel.data, cancelled ? NULL : response);
    json_decref(response);
}

json_t *mcp_server_info(void)
{
    return json_pack("{s:s, s:s}", "name", "consult", "version", CONSULT_VERSION);
}

static void add_stateless_fields(json_t *result, const struct rpc_method *method)
{
    js_set_str(result, "resultType", "complete");
    if (method->flags & RPC_CACHEABLE) {
        /* Everything depends on the user's settings or runs, and is cheap to ask for again. */
        js_set_int(result, "ttlMs", 0);
        js_set_str(result, "cacheScope", "private");
    }
    json_t *meta = js_at(result, "_meta");
    js_set(meta ? meta : js_set(result, "_meta", json_object()), MCP_META("serverInfo"),
           mcp_server_info());
}

void mcp_request_answer(struct mcp_request *request, json_t *result)
{
    if (request->version >= MCP_STATELESS)
        add_stateless_fields(result, request->method);
    mcp_request_respond(request, rpc_result(request->id, result));
}
