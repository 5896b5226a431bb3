#include "net/http.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/str.h"
#include "net/body.h"
#include "net/transfer.h"
#include "net/url.h"
#include "os/system.h"

#define CONNECT_TIMEOUT_MS 15000L
#define HEADERS_LIMIT (256 * KIB) /* an older libcurl has none */

/* How much is read and dropped after the handler has had enough, to save the connection. */
#define DRAIN_LIMIT (64 * KIB)

bool http_succeeded(const struct http_reply *reply)
{
    return reply->status >= 200 && reply->status < 300;
}

static void deliver(struct http *http, const char *bytes, size_t length)
{
    if (!http->wanted)
        return;
    if (!http->handler.on_data) {
        buf_add(&http->reply.body, bytes, length);
        return;
    }
    loop_stir(http->loop);
    http->wanted = http->handler.on_data(http->handler.data, &http->reply, bytes, length);
    if (!http->wanted)
        http->allowed = http->received + DRAIN_LIMIT;
}

static size_t receive_body(char *bytes, size_t size, size_t count, void *data)
{
    struct http *http = data;
    size_t length = size * count;
    http->received += length;
    if (http->received > http->allowed) {
        transfer_too_large(http, http->allowed);
        return 0;
    }
    deliver(http, bytes, length);
    return length;
}

/* Returns false to refuse the reply. */
static bool end_headers(struct http *http)
{
    long status = 0;
    libcurl_getinfo(http->easy, CURLINFO_RESPONSE_CODE, &status);
    if (status < 200 || http->reply.status)
        return true; /* an interim reply, or trailers */
    http->reply.status = (int)status;

    const json_t *headers = http->reply.headers;
    if (strtoull(js_str_or(headers, "content-length", ""), NULL, 10) > http->request.limit) {
        transfer_too_large(http, http->request.limit);
        return false;
    }
    if (str_mentions(js_str(headers, "content-type"), "text/event-stream"))
        http->allowed = MAX(http->allowed, http->request.stream_limit);
    deliver(http, "", 0);
    return true;
}

static size_t receive_header(char *bytes, size_t size, size_t count, void *data)
{
    struct http *http = data;
    http->header_bytes += size * count;
    if (http->header_bytes > HEADERS_LIMIT) {
        transfer_headers_too_large(http, HEADERS_LIMIT);
        return 0;
    }
    struct arena *scratch = arena_new();
    char *line = arena_strndup(scratch, bytes, size * count), *colon = strchr(line, ':');
    bool accepted = true;
    if (str_blank(line)) {
        accepted = end_headers(http);
    } else if (colon) {
        *colon = '\0';
        http_set_header(http->reply.headers, line, str_trim(scratch, colon + 1));
    }
    arena_free(scratch);
    return accepted ? size * count : 0;
}

static size_t send_body(char *out, size_t size, size_t count, void *data)
{
    struct http *http = data;
    if (http->piece == http->body && !http->piece_sent && http->handler.on_sent)
        http->handler.on_sent(http->handler.data);
    if (!*http->piece)
        return 0;
    const char *rest = *http->piece + http->piece_sent;
    size_t length = strnlen(rest, size * count);
    memcpy(out, rest, length);
    http->piece_sent = rest[length] ? http->piece_sent + length : 0;
    http->piece += !rest[length];
    return length;
}

/* libcurl starts again when a connection that it reused turns out to be closed. */
static int rewind_body(void *data, curl_off_t offset, int origin)
{
    struct http *http = data;
    if (offset != 0 || origin != SEEK_SET)
        return CURL_SEEKFUNC_CANTSEEK;
    http->piece = http->body;
    http->piece_sent = 0;
    return CURL_SEEKFUNC_OK;
}

/* A child that inherited the socket would keep a cancelled call open, and billing. */
static curl_socket_t open_socket(void *data, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)data;
    (void)purpose;
    return system_socket(address->family, address->socktype, address->protocol);
}

static void add_line(struct http *http, const char *line)
{
    http->header_lines = must(libcurl.curl_slist_append(http->header_lines, line));
}

static int set_headers(struct http *http, struct error *err)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)http->request.headers, name, value) {
        const char *text = js_str_or(value, "", "");
        size_t sound = strcspn(name, ": \t\r\n"); /* what follows may be a pasted key */
        if (!sound || name[sound])
            return fail_with(err, ERROR_INVALID_INPUT,
                             "The name of the header \"%.*s\" is empty or holds a colon or white "
                             "space. Correct it in the provider's settings.",
                             (int)sound, name);
        if (strpbrk(text, "\r\n"))
            return fail_with(err, ERROR_INVALID_INPUT,
                             "The value for the %s header holds a line break, so nothing was sent. "
                             "Remove the break from the key or setting that it comes from.",
                             name);
        add_line(http, arena_printf(http->arena, "%s: %s", name, text));
    }
    if (http->request.body && !json_object_get(http->request.headers, "content-type"))
        add_line(http, "content-type: application/json");
    add_line(http, "Expect:"); /* or a large body waits up to a second for leave to be sent */
    libcurl_setopt(http->easy, CURLOPT_HTTPHEADER, http->header_lines);
    return 0;
}

static void set_connection(struct http *http)
{
    CURL *easy = http->easy;
    libcurl_setopt(easy, CURLOPT_URL, http->request.url);
    libcurl_setopt(easy, CURLOPT_USERAGENT, "consult/" CONSULT_VERSION);
    libcurl_setopt(easy, CURLOPT_NOSIGNAL, 1L);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    libcurl_setopt(easy, CURLOPT_QUICK_EXIT, 1L); /* or http_free() waits for a silent resolver */
#endif
    libcurl_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    libcurl_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, CONNECT_TIMEOUT_MS);
    libcurl_setopt(easy, CURLOPT_TIMEOUT_MS, (long)http->request.timeout_ms);
    libcurl_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L); /* a model may think for minutes */
    libcurl_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    libcurl_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    /* Calls to one host share a handshake. Without TLS, this would wait for the first reply. */
    libcurl_setopt(easy, CURLOPT_PIPEWAIT, (long)url_is_secure(http->request.url));
}

static void set_callbacks(struct http *http)
{
    CURL *easy = http->easy;
    libcurl_setopt(easy, CURLOPT_PRIVATE, http);
    libcurl_setopt(easy, CURLOPT_ERRORBUFFER, http->detail);
    libcurl_setopt(easy, CURLOPT_HEADERFUNCTION, receive_header);
    libcurl_setopt(easy, CURLOPT_HEADERDATA, http);
    libcurl_setopt(easy, CURLOPT_WRITEFUNCTION, receive_body);
    libcurl_setopt(easy, CURLOPT_WRITEDATA, http);
    const struct buf *bytes = http->request.bytes;
    if (bytes) {
        libcurl_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)bytes->length);
        libcurl_setopt(easy, CURLOPT_COPYPOSTFIELDS, buf_text(bytes));
    }
    if (!http->request.body)
        return;
    http->piece = http->body =
        body_pieces(http->arena, loop_common(http->loop)->blocks, http->request.body);
    size_t length = 0;
    for (const char **piece = http->body; *piece; piece++)
        length += strlen(*piece);
    libcurl_setopt(easy, CURLOPT_POST, 1L);
    libcurl_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)length);
    /* The buffer is kept for the whole call, and is 64 KiB unless libcurl is told less. */
    libcurl_setopt(easy, CURLOPT_UPLOAD_BUFFERSIZE, (long)MIN(length, 64 * KIB));
    libcurl_setopt(easy, CURLOPT_READFUNCTION, send_body);
    libcurl_setopt(easy, CURLOPT_READDATA, http);
    libcurl_setopt(easy, CURLOPT_SEEKFUNCTION, rewind_body);
    libcurl_setopt(easy, CURLOPT_SEEKDATA, http);
}

static int prepare(struct http *http, struct error *err)
{
    if (!url_is_valid(http->request.url))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "\"%s\" is not an http:// or https:// URL. Correct it in the settings.",
                         url_display(http->arena, http->request.url));
    set_connection(http);
    set_callbacks(http);
    return set_headers(http, err) < 0 ? -1 : transfer_route(http, err);
}

struct http *http_start(struct loop *loop, const struct http_request *request,
                        const struct http_handler *handler, struct error *err)
{
    if (loop_open_multi(loop, err) < 0)
        return NULL;
    struct arena *arena = arena_new();
    struct http *http = arena_alloc(arena, sizeof *http);
    *http = (struct http){
        .arena = arena,
        .loop = loop,
        .easy = must(libcurl.curl_easy_init()),
        .request = *request,
        .handler = *handler,
        .reply.headers = js_own(arena, json_object()),
        .allowed = request->limit,
        .wanted = true,
    };
    http->request.url = arena_strdup(arena, request->url);
    if (prepare(http, err) < 0) {
        http_free(http);
        return NULL;
    }
    if (libcurl.curl_multi_add_handle(loop_multi(loop), http->easy) != CURLM_OK)
        abort(); /* out of memory, or called from a handler */
    return http;
}

void transfer_end(struct http *http, CURLcode result)
{
    if (!http->wanted)
        return;
    char *location = NULL;
    libcurl_getinfo(http->easy, CURLINFO_REDIRECT_URL, &location);
    http->reply.location = location;
    if (result != CURLE_OK && !http->reply.fault)
        transfer_explain(http, result);
    http->wanted = false;
    loop_stir(http->loop);
    http->handler.on_end(http->handler.data, &http->reply);
}

void http_free(struct http *http)
{
    if (!http)
        return;
    http->wanted = false;
    libcurl.curl_multi_remove_handle(loop_multi(http->loop), http->easy);
    libcurl.curl_easy_cleanup(http->easy);
    libcurl.curl_slist_free_all(http->header_lines);
    buf_release(&http->reply.body);
    arena_free(http->arena);
}
