/* What the files of net/ share about libcurl. Nothing outside net/ includes this. */
#ifndef NET_TRANSFER_H
#define NET_TRANSFER_H

#include "net/http.h"
#include "os/libs/libcurl.h"

struct http {
    struct arena *arena;
    struct loop *loop;
    CURL *easy;
    struct curl_slist *header_lines;
    struct http_request request; /* of its pointers, only `url` stays valid */
    struct http_handler handler;
    struct http_reply reply;
    const char *proxy_variable; /* the one that applies, or NULL */
    const char **body, **piece; /* see body.h; and the one being sent */
    size_t piece_sent;
    size_t header_bytes;
    size_t received, allowed; /* bytes of the reply's body, after decoding */
    bool wanted;              /* the handler has yet to say that it has had enough */
    char detail[CURL_ERROR_SIZE];
};

/* What a loop's transfers have in common, and so make only once. It lasts as long as the loop. */
struct common {
    struct arena *arena;
    json_t *blocks;           /* for body_pieces() */
    const char *trusted;      /* certificates joined from several places, or NULL */
    const char *trusted_path; /* the same as a file, or NULL */
};

/* loop.c. Readies the loop for transfers. The first call in the process loads libcurl. */
int loop_open_multi(struct loop *loop, struct error *err);
CURLM *loop_multi(struct loop *loop);

struct common *loop_common(struct loop *loop);

/* Has loop_wait() return, because a handler has run. */
void loop_stir(struct loop *loop);

/* http.c. Called by the loop when libcurl has finished with a transfer. */
void transfer_end(struct http *http, CURLcode result);

/* route.c. Chooses the proxy and the trusted certificates, from the environment. */
int transfer_route(struct http *http, struct error *err);

/* fault.c. Each sets the reply's `fault` and `error`. */
void transfer_explain(struct http *http, CURLcode result);
void transfer_too_large(struct http *http, size_t limit);
void transfer_headers_too_large(struct http *http, size_t limit);

#endif
