/* For the http_*.c files: all that is kept of a request and its reply. */
#ifndef WEB_HTTP_EXCHANGE_H
#define WEB_HTTP_EXCHANGE_H

#include "os/libs/libmicrohttpd.h"
#include "web/guard.h"
#include "web/http.h"
#include "web/http_clients.h"

struct web_server {
    struct arena *arena;
    struct web_options options; /* with the port that it really has */
    struct web_guard guard;
    struct web_clients *clients;
    struct MHD_Daemon *daemon;
    atomic_bool is_ending;
};

struct web_exchange {
    struct web_request request; /* first, so that each leads to the other */
    struct web_server *server;
    struct MHD_Connection *connection;
    struct web_client *client;
    enum web_verdict verdict;
    const struct web_route *route; /* NULL if it was turned away at its headers */
    struct buf body;
    bool is_too_large;
    json_t *reply_headers; /* pairs of a name and a value */
    bool has_replied;
};

static inline struct web_exchange *web_exchange_of(struct web_request *request)
{
    return (struct web_exchange *)request;
}

/* Bytes from the client as valid UTF-8. NULL gives NULL. */
const char *web_clean_text(struct arena *arena, const char *bytes);

/* Once the headers are in: sets the route, or replies with why there is none. */
void web_admit(struct web_exchange *exchange);

void web_take_body(struct web_exchange *exchange, const char *bytes, size_t length);

/* Once the body is in: has the route reply. */
void web_dispatch(struct web_exchange *exchange);

/* Adds the headers, queues the response, and lets go of it. */
void web_send(struct web_exchange *exchange, int status, const char *type,
              struct MHD_Response *response);

#endif
