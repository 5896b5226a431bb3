/*
 * An HTTP server with a thread for each connection, so a handler may block. A request reaches its
 * handler only once it has passed the guard (web/guard.h) and its whole body has arrived.
 */
#ifndef WEB_HTTP_H
#define WEB_HTTP_H

#include "base/buf.h"
#include "base/json.h"

#define WEB_BODY_LIMIT (16 * MIB)
#define WEB_OPEN_BODY_LIMIT (4 * KIB) /* for a request without the token */
#define WEB_HEAD_LIMIT (64 * KIB)
#define WEB_CONNECTION_LIMIT 256
#define WEB_IDLE_LIMIT_S 30

/* To send a request, or to take a reply, a client has this long plus its body at this speed. */
#define WEB_TRANSFER_LIMIT_S 45
#define WEB_SLOWEST_BYTES_PER_S (16 * KIB)

struct web_server;

struct web_request {
    struct arena *arena; /* lasts until the reply, or its stream, has ended */
    const char *method;
    const char *path; /* decoded, valid UTF-8, and without the query */
    const char *rest; /* what follows the path of a WEB_PREFIX route */
    const char *body; /* any bytes, with a NUL after them */
    size_t body_length;
    void *data;     /* the mount's */
    bool has_token; /* false only on a WEB_OPEN route */
};

enum web_route_flag {
    WEB_PREFIX = 1 << 0, /* it takes every path that begins with its own */
    WEB_OPEN = 1 << 1,   /* it needs no token; Host and Origin are still checked */
};

struct web_route {
    const char *method, *path;
    void (*handle)(struct web_request *request); /* must reply, once */
    unsigned flags;
    size_t body_limit; /* 0 for WEB_BODY_LIMIT */
};

/* Routes, which end with a row that has no method, and what their handlers are given. */
struct web_mount {
    const struct web_route *routes;
    void *data;
};

struct web_options {
    const char *host;
    int port; /* 0 for a free one */
    const char *token;
    const char *cookie;             /* the name of a cookie that may hold the token, or NULL */
    const struct web_mount *mounts; /* ends with one that has no routes; the first match wins */
};

/*
 * The options' strings and mounts must outlast the server. Its threads block all signals. A host
 * beyond loopback is refused unless the user has set the token.
 */
struct web_server *web_server_start(const struct web_options *options, struct error *err);
int web_server_port(const struct web_server *server);

/* Makes web_is_abandoned() true for every request, ends the streams, and waits for the handlers. */
void web_server_free(struct web_server *server);

/* Each is valid UTF-8, or NULL if there is none. */
const char *web_header(struct web_request *request, const char *name);
const char *web_query(struct web_request *request, const char *name);

/* The body as a JSON object, which is {} for an empty one. NULL means that it has been refused. */
json_t *web_body_object(struct web_request *request);

/* Whether the client has gone, or the server is ending. A handler that waits asks now and then. */
bool web_is_abandoned(struct web_request *request);

/* Whether it is the server that is ending. A hook on the request's arena may ask this too. */
bool web_is_ending(struct web_request *request);

/* For the reply to come. Every reply has a strict Content-Security-Policy, and is not cached. */
void web_add_header(struct web_request *request, const char *name, const char *value);

/* These copy what they are given. `type` is NULL when there is no body. */
void web_reply(struct web_request *request, int status, const char *type, const char *body,
               size_t length);
void web_reply_json(struct web_request *request, int status, const json_t *body);

/* {ok:false, error:{code, message, run_id}}, as a tool's failure is. */
void web_refuse(struct web_request *request, int status, const char *format, ...) PRINTF(3);
void web_reply_error(struct web_request *request, const struct error *err);

/* The status that web_reply_error() gives. */
int web_status_of(enum error_kind kind);

/*
 * Called again and again, on the connection's thread, for more of an event stream. It adds whole
 * events to `out`, or nothing, after waiting 250 ms at most. False ends the stream after `out`.
 */
typedef bool web_event_source(struct web_request *request, void *state, struct buf *out);

/* Keep-alive comments are added. Release `state` with arena_defer() on the request's arena. */
void web_reply_events(struct web_request *request, web_event_source *source, void *state);

/* Adds one event. `name` may be NULL. */
void web_event_add(struct buf *out, const char *name, const json_t *data);

#endif
