/*
 * One HTTP request whose reply is handed over as it arrives. Only http and https are spoken, and a
 * redirect is reported, never followed, so a key goes only where it was sent.
 *
 * The proxy is the first of https_proxy (or http_proxy) and all_proxy, in either case, unless the
 * host is loopback or in no_proxy. SSL_CERT_FILE, CURL_CA_BUNDLE or REQUESTS_CA_BUNDLE replaces the
 * system's certificates; SSL_CERT_DIR and NODE_EXTRA_CA_CERTS add to them.
 */
#ifndef NET_HTTP_H
#define NET_HTTP_H

#include "base/json.h"
#include "net/loop.h"

struct http;

struct http_request {
    const char *url;
    const json_t *headers;   /* filled by http_set_header(), or NULL */
    const json_t *body;      /* to POST, or NULL to GET */
    const struct buf *bytes; /* to POST in its place, with a content-type header; or NULL */
    int64_t timeout_ms;      /* for the whole transfer; with 0, only connecting is timed */
    size_t limit;            /* of the reply's body, as declared and after decoding */
    size_t stream_limit;     /* if not 0, the limit of an event stream that declares no length */
};

enum http_fault {
    HTTP_FAULT_NONE,     /* a whole reply came, of whatever status */
    HTTP_FAULT_PASSING,  /* no connection, or a broken one: another try may work */
    HTTP_FAULT_TIMEOUT,  /* likewise */
    HTTP_FAULT_LASTING,  /* a setting must change, as for a bad certificate */
    HTTP_FAULT_BAD_REPLY /* too large, or not HTTP */
};

struct http_reply {
    int status;      /* 0 until the headers have come */
    json_t *headers; /* by lower-case name */

    /* Set at the end. */
    struct buf body;      /* if the handler has no on_data() */
    const char *location; /* the whole URL that a redirect points to, or NULL */
    enum http_fault fault;
    const char *error; /* cause and remedy, if there is a fault */
};

/* These run inside loop_wait(), and only on_end() may start or free a transfer. */
struct http_handler {
    /* The body has begun to leave, so the server may act on it. May be NULL. */
    void (*on_sent)(void *data);

    /*
     * Called first with no bytes, when the headers have come. After it returns false, no handler
     * runs again. If this is NULL, the body is collected for on_end().
     */
    bool (*on_data)(void *data, const struct http_reply *reply, const char *bytes, size_t length);

    void (*on_end)(void *data, const struct http_reply *reply);
    void *data;
};

/* Sets a header in a JSON object, in place of any whose name differs only by case. */
void http_set_header(json_t *headers, const char *name, const char *value);

/* Fails for a bad URL, a header with a line break, or certificates that are missing. */
struct http *http_start(struct loop *loop, const struct http_request *request,
                        const struct http_handler *handler, struct error *err);

/* Ends the transfer if it is still going, and frees its reply. NULL is allowed. */
void http_free(struct http *http);

bool http_succeeded(const struct http_reply *reply);

/* Milliseconds that `retry-after-ms` or `Retry-After` (seconds or a date) asks for, or -1. */
int64_t http_retry_after_ms(const json_t *headers);

#endif
