#include "net/fetch.h"

#include "base/str.h"
#include "net/http.h"
#include "net/url.h"

#define FETCH_LIMIT (16 * MIB)

enum {
    MOST_REDIRECTS = 5,
    WAIT_MS = 1000
};

struct download {
    struct arena *arena;
    struct buf body;
    struct http_reply reply; /* without its headers */
    bool done;
};

static bool collect(void *data, const struct http_reply *reply, const char *bytes, size_t length)
{
    struct download *download = data;
    (void)reply;
    buf_add(&download->body, bytes, length);
    return true;
}

static void finish(void *data, const struct http_reply *reply)
{
    struct download *download = data;
    download->reply = (struct http_reply){
        .status = reply->status,
        .location = arena_strdup(download->arena, reply->location),
        .error = arena_strdup(download->arena, reply->error),
    };
    download->done = true;
}

static int transfer(const struct http_request *request, struct download *download,
                    struct error *err)
{
    struct http_handler handler = {.on_data = collect, .on_end = finish, .data = download};
    struct loop *loop = loop_new();
    buf_release(&download->body);
    download->done = false;
    struct http *http = http_start(loop, request, &handler, err);
    while (http && !download->done)
        loop_wait(loop, WAIT_MS);
    http_free(http);
    loop_free(loop);
    if (!download->done) {
        err->kind = ERROR_UPSTREAM;
        return -1;
    }
    return download->reply.error ? fail_with(err, ERROR_UPSTREAM, "%s", download->reply.error) : 0;
}

/* Only a request that carries nothing of the user's is sent on, and never out of TLS. */
static bool may_follow(const struct fetch *fetch, const char *from, const char *to)
{
    return !fetch->bearer && !fetch->body && url_is_valid(to) &&
           (url_is_secure(to) || !url_is_secure(from));
}

static int download_all(const struct fetch *fetch, struct download *download, struct error *err)
{
    struct arena *arena = download->arena;
    json_t *headers = js_own(arena, json_object());
    http_set_header(headers, "accept", "application/json");
    if (fetch->bearer)
        http_set_header(headers, "authorization", arena_printf(arena, "Bearer %s", fetch->bearer));
    struct http_request request = {
        .url = fetch->url,
        .headers = headers,
        .body = fetch->body ? js_dump(arena, fetch->body) : NULL,
        .timeout_ms = fetch->timeout_ms,
        .limit = FETCH_LIMIT,
    };
    for (int redirects = 0; transfer(&request, download, err) == 0; redirects++) {
        const char *next = download->reply.location;
        if (!next)
            return 0;
        if (redirects == MOST_REDIRECTS || !may_follow(fetch, request.url, next))
            return fail_with(err, ERROR_UPSTREAM,
                             "%s redirects to %s, which was not followed. If that is the right "
                             "address, put it in the settings.",
                             url_display(arena, fetch->url), url_display(arena, next));
        request.url = next;
    }
    return -1;
}

static json_t *read_reply(const char *url, const struct download *download, struct error *err)
{
    int status = download->reply.status;
    if (!http_succeeded(&download->reply))
        return fail_null(err, ERROR_UPSTREAM, "%s answered with HTTP %d. %s", url, status,
                         status == 401 || status == 403   ? "Check the key."
                         : status == 429 || status >= 500 ? "Try again later."
                                                          : "Check the URL.");
    struct error ignored; /* it would quote the reply, which may quote the key */
    json_t *value = js_parse(buf_text(&download->body), download->body.length, &ignored);
    if (!value)
        error_set(err, ERROR_UPSTREAM, "The reply from %s is not JSON. Check the URL.", url);
    return value;
}

json_t *fetch_json(struct arena *arena, const struct fetch *fetch, struct error *err)
{
    struct download download = {.arena = arena_new()};
    json_t *value = NULL;
    if (download_all(fetch, &download, err) == 0)
        value = read_reply(url_display(download.arena, fetch->url), &download, err);
    buf_release(&download.body);
    arena_free(download.arena);
    return js_own(arena, value);
}
