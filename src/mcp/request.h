/* A request from its arrival to the end of its work, which may be after its answer. */
#ifndef MCP_REQUEST_H
#define MCP_REQUEST_H

#include <pthread.h>
#include <stdatomic.h>

#include "mcp/rpc.h"
#include "mcp/server.h"
#include "ops/toolset.h"

struct mcp_server {
    struct arena *arena;
    struct engine *engine;
    struct toolset *tools;
    double wait_s;
    atomic_int runs;

    pthread_mutex_t mutex; /* guards `working`, the end of each request in it, and all sessions */
    pthread_cond_t changed;
    struct mcp_request *working; /* the requests that have a thread */
};

enum rpc_method_flag {
    RPC_SLOW = 1 << 0,      /* it may block, so it gets a thread */
    RPC_ENDLESS = 1 << 1,   /* it is answered only when the server ends */
    RPC_OPENING = 1 << 2,   /* it may come before the handshake */
    RPC_PAGED = 1 << 3,     /* it takes a cursor */
    RPC_CACHEABLE = 1 << 4, /* its result says for how long it may be kept */
};

struct rpc_method {
    const char *name;
    void (*handle)(struct mcp_request *request); /* must answer, fail or respond, once */
    enum mcp_version first, last;
    unsigned flags;
};

struct mcp_request {
    struct arena *arena; /* owns the request and all its JSON */
    struct mcp_server *server;
    struct mcp_session *session; /* not to be used once it is answered */
    struct mcp_channel channel;
    const struct rpc_method *method;
    json_t *id;
    json_t *params;
    enum mcp_version version;
    const struct mcp_host *host;
    bool is_remote;

    struct mcp_request *next;
    enum stop stop;
    bool answered;
};

/* Handles the request, on a thread of its own if it is slow, and then frees it. */
void mcp_request_start(struct mcp_request *request);

/* Stops the session's request with this id, or all for NULL, unless it has been answered. */
void mcp_request_cancel(struct mcp_server *server, const struct mcp_session *session,
                        const json_t *id);

/* Why its work should stop, if it should. */
enum stop mcp_request_stop(struct mcp_request *request);

/* Waits for that, for `timeout_ms` at most. False if the time ran out. */
bool mcp_request_wait_for_stop(struct mcp_request *request, int64_t timeout_ms);

/* These take over the reference to the JSON. A cancelled request sends nothing. */
void mcp_request_notify(struct mcp_request *request, const char *method, json_t *params);
void mcp_request_respond(struct mcp_request *request, json_t *response);

/* Responds with a result, adding what the request's version wants in every one. */
void mcp_request_answer(struct mcp_request *request, json_t *result);

#define mcp_request_fail(request, ...) \
    mcp_request_respond(request, rpc_error((request)->id, __VA_ARGS__))

/* A new {name, version}. */
json_t *mcp_server_info(void);

#endif
