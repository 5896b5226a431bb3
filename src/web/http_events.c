/* Replies that are streams of server-sent events. */
#include <string.h>

#include "base/alloc.h"
#include "os/clock.h"
#include "web/http_exchange.h"

/* Well within our own idle limit, and that of a proxy. */
#define KEEP_ALIVE_MS 10000
#define KEEP_ALIVE ": keep-alive\n\n"
#define BLOCK_SIZE (16 * KIB)

struct stream {
    struct web_request *request;
    web_event_source *source;
    void *state;
    struct buf pending;
    size_t sent; /* of `pending` */
    bool is_over;
};

static void refill(struct stream *stream)
{
    buf_truncate(&stream->pending, 0);
    stream->sent = 0;
    int64_t due = clock_steady_ms() + KEEP_ALIVE_MS;
    while (!stream->pending.length && !stream->is_over) {
        stream->is_over = web_is_abandoned(stream->request) ||
                          !stream->source(stream->request, stream->state, &stream->pending);
        if (!stream->pending.length && clock_steady_ms() >= due)
            buf_puts(&stream->pending, KEEP_ALIVE);
    }
}

static ssize_t read_stream(void *data, uint64_t position, char *out, size_t room)
{
    (void)position;
    struct stream *stream = data;
    if (stream->sent == stream->pending.length)
        refill(stream);
    size_t length = MIN(room, stream->pending.length - stream->sent);
    if (!length)
        return MHD_CONTENT_READER_END_OF_STREAM;
    memcpy(out, stream->pending.data + stream->sent, length);
    stream->sent += length;
    return (ssize_t)length;
}

static void release_stream(void *data)
{
    struct stream *stream = data;
    buf_release(&stream->pending);
}

void web_reply_events(struct web_request *request, web_event_source *source, void *state)
{
    struct stream *stream = arena_alloc(request->arena, sizeof *stream);
    *stream = (struct stream){.request = request, .source = source, .state = state};
    arena_defer(request->arena, release_stream, stream);

    /* The headers may be held back until there is something to go with them. */
    buf_puts(&stream->pending, KEEP_ALIVE);
    web_add_header(request, "X-Accel-Buffering", "no");
    web_send(web_exchange_of(request), 200, "text/event-stream",
             must(libmicrohttpd.MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE,
                                                                  read_stream, stream, NULL)));
}

void web_event_add(struct buf *out, const char *name, const json_t *data)
{
    if (name)
        buf_printf(out, "event: %s\n", name);
    buf_puts(out, "data: ");
    js_write(out, data, 0);
    buf_puts(out, "\n\n");
}
