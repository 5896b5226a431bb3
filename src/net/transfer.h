/* What the files of net/ share about libcurl. Nothing outside net/ includes this. */
#ifndef NET_TRANSFER_H
#define NET_TRANSFER_H

#include <curl/curl.h>

#include "net/http.h"

struct http {
    struct arena *arena;
    struct loop *loop;
    CURL *easy;
    struct curl_slist *header_lines;
    struct http_request request; /* of its pointers, only `url` and `body` stay valid */
    struct http_handler handler;
    struct http_reply reply;
    const char *proxy_variable; /* the one that applies, or NULL */
    size_t body_sent;
    size_t received, allowed; /* bytes of the reply's body, after decoding */
    bool wanted;              /* the handler has yet to say that it has had enough */
    char detail[CURL_ERROR_SIZE];
};

/* loop.c. libcurl is initialised by the first call of this in the process. */
CURLM *loop_multi(struct loop *loop);

/* Has loop_wait() return, because a handler has run. */
void loop_stir(struct loop *loop);

/* http.c. Called by the loop when libcurl has finished with a transfer. */
void transfer_end(struct http *http, CURLcode result);

/* route.c. Chooses the proxy and the trusted certificates, from the environment. */
int transfer_route(struct http *http, struct error *err);

/* fault.c. Each sets the reply's `fault` and `error`. */
void transfer_explain(struct http *http, CURLcode result);
void transfer_too_large(struct http *http, size_t limit);

#endif
