#include "net/fetch.h"

#include "net/http.h"
#include "net/url.h"

#define FETCH_LIMIT (16 * MIB)

enum {
    MOST_REDIRECTS = 5,
    WAIT_MS = 100
};

struct download {
    struct arena *arena;
    struct loop *loop;
    struct http *http;
    const struct http_reply *reply; /* NULL until the transfer ends */
    const atomic_int *stop;
    struct fetch_outcome outcome;
};

static void note_sent(void *data)
{
    struct download *download = data;
    download->outcome.was_sent = true;
}

static void finish(void *data, const struct http_reply *reply)
{
    struct download *download = data;
    download->reply = reply;
    download->outcome.status = reply->error ? 0 : reply->status;
    download->outcome.retry_after_ms = http_retry_after_ms(reply->headers);
}

static int transfer(const struct http_request *request, struct download *download,
                    struct error *err)
{
    struct http_handler handler = {.on_sent = note_sent, .on_end = finish, .data = download};
    http_free(download->http);
    download->reply = NULL;
    download->http = http_start(download->loop, request, &handler, err);
    if (!download->http) {
        err->kind = ERROR_UPSTREAM;
        return -1;
    }
    while (!download->reply) {
        if (download->stop && *download->stop)
            return fail_with(err, ERROR_UPSTREAM, "The request was cancelled.");
        loop_wait(download->loop, WAIT_MS);
    }
    const char *error = download->reply->error;
    return error ? fail_with(err, ERROR_UPSTREAM, "%s", error) : 0;
}

/* Only a request that carries nothing of the user's is sent on, and never out of TLS. */
static bool may_follow(const struct fetch *fetch, const char *from, const char *to)
{
    return !json_object_size(fetch->headers) && !fetch->body && url_is_valid(to) &&
           (url_is_secure(to) || !url_is_secure(from));
}

static int download_all(const struct fetch *fetch, struct download *download, struct error *err)
{
    struct arena *arena = download->arena;
    json_t *headers = js_own(arena, json_object());
    http_set_header(headers, "accept", "application/json");
    json_object_update(headers, (json_t *)fetch->headers);

    struct http_request request = {
        .url = fetch->url,
        .headers = headers,
        .body = fetch->body,
        .timeout_ms = fetch->timeout_ms,
        .limit = FETCH_LIMIT,
    };
    for (int redirects = 0; transfer(&request, download, err) == 0; redirects++) {
        const char *next = arena_strdup(arena, download->reply->location);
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

static const char *remedy_for(int status)
{
    if (status == 401 || status == 403)
        return "Check the key.";
    return status == 429 || status >= 500 ? "Try again later." : "Check the URL.";
}

static json_t *read_reply(const char *url, const struct http_reply *reply, struct error *err)
{
    if (!http_succeeded(reply))
        return fail_null(err, ERROR_UPSTREAM, "%s answered with HTTP %d. %s", url, reply->status,
                         remedy_for(reply->status));
    struct error ignored; /* it would quote the reply, which may quote the key */
    json_t *value = js_parse(buf_text(&reply->body), reply->body.length, &ignored);
    if (!value)
        error_set(err, ERROR_UPSTREAM, "The reply from %s is not JSON. Check the URL.", url);
    return value;
}

json_t *fetch_json(struct arena *arena, const struct fetch *fetch, struct error *err)
{
    struct download download = {.arena = arena_new(), .loop = loop_new(), .stop = fetch->stop};
    json_t *value = NULL;
    if (download_all(fetch, &download, err) == 0)
        value = read_reply(url_display(download.arena, fetch->url), download.reply, err);
    if (fetch->outcome)
        *fetch->outcome = download.outcome;
    http_free(download.http);
    loop_free(download.loop);
    arena_free(download.arena);
    return js_own(arena, value);
}
