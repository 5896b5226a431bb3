#include "telemetry/exporter.h"

#include <stdatomic.h>

#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/thread.h"
#include "telemetry/otlp.h"

enum {
    QUEUE_LIMIT = 2048, /* spans; beyond that the oldest is dropped */
    GATHER_MS = 200,    /* a round's calls tend to end together, and can share a request */
    MOMENT_MS = 10,     /* enough for the last spans to leave, though not for an answer */
    MOST_TRIES = 5,
    FIRST_PAUSE_MS = 1000,
    LONGEST_PAUSE_MS = 60000,
};

/* One request, and its repeats. */
struct batch {
    struct exporter *exporter;
    json_t *spans;     /* NULL when there is no such batch */
    struct http *http; /* NULL between tries */
    int64_t due_ms, sent_ms;
    int tries;
};

struct exporter {
    struct arena *arena;
    struct collector collector;
    pthread_t thread;
    int bell[2]; /* a pipe that wakes it: for the queue's first span, and at the end */
    atomic_bool is_closing;

    pthread_mutex_t mutex;
    json_t *queue;

    /* The thread's own. */
    struct loop *loop;
    struct watch watch;
    struct batch current, last;
    bool is_slow; /* its latest request took longer than an exit may wait */
};

static void batch_drop(struct batch *batch)
{
    http_free(batch->http);
    json_decref(batch->spans);
    *batch = (struct batch){0};
}

/* As the protocol lays down. After a time-out, the collector may well have the spans. */
static bool is_worth_repeating(const struct http_reply *reply)
{
    if (!reply->status)
        return reply->fault == HTTP_FAULT_PASSING;
    return reply->status == 429 || (reply->status >= 502 && reply->status <= 504);
}

static void batch_end(void *data, const struct http_reply *reply)
{
    struct batch *batch = data;
    struct exporter *exporter = batch->exporter;
    int64_t now = clock_steady_ms();
    exporter->is_slow = now - batch->sent_ms > exporter->collector.wait_ms;
    if (!is_worth_repeating(reply) || batch->tries == MOST_TRIES || exporter->is_closing ||
        !json_array_size(batch->spans)) {
        batch_drop(batch);
        return;
    }
    int64_t asked = MIN(http_retry_after_ms(reply->headers), LONGEST_PAUSE_MS);
    batch->due_ms = now + MAX(asked, FIRST_PAUSE_MS << (batch->tries - 1));
    http_free(batch->http);
    batch->http = NULL;
}

static void batch_send(struct exporter *exporter, struct batch *batch)
{
    struct error ignored; /* there is nobody to tell, but `doctor` meets the same fault */
    batch->exporter = exporter;
    batch->http = otlp_send(exporter->loop, &exporter->collector, batch->spans,
                            &(struct http_handler){.on_end = batch_end, .data = batch}, &ignored);
    batch->sent_ms = clock_steady_ms();
    batch->tries++;
    if (!batch->http)
        batch_drop(batch);
}

/* Moves the queue's spans to the end of a batch that is not in flight. */
static void batch_fill(struct exporter *exporter, struct batch *batch)
{
    pthread_mutex_lock(&exporter->mutex);
    if (json_array_size(exporter->queue) && !batch->spans)
        batch->spans = json_array();
    if (batch->spans)
        json_array_extend(batch->spans, exporter->queue);
    json_array_clear(exporter->queue);
    pthread_mutex_unlock(&exporter->mutex);
}

static bool has_queue(struct exporter *exporter)
{
    pthread_mutex_lock(&exporter->mutex);
    bool has_any = json_array_size(exporter->queue) > 0;
    pthread_mutex_unlock(&exporter->mutex);
    return has_any;
}

static void answer_bell(void *data)
{
    struct exporter *exporter = data;
    struct buf rings = {0};
    process_take(&exporter->bell[0], &rings, 0);
    buf_release(&rings);
}

/* Starts the current batch if it is due, and returns how long there is nothing to do. */
static int64_t advance(struct exporter *exporter)
{
    struct batch *batch = &exporter->current;
    int64_t now = clock_steady_ms();
    if (!batch->spans && has_queue(exporter))
        *batch = (struct batch){.spans = json_array(), .due_ms = now + GATHER_MS};
    if (!batch->spans || batch->http)
        return INT64_MAX;
    if (now < batch->due_ms)
        return batch->due_ms - now;
    if (!batch->tries)
        batch_fill(exporter, batch);
    batch_send(exporter, batch);
    return 0;
}

/* When the oldest request in flight will have gone unanswered for too long. */
static int64_t patience_ends_ms(const struct exporter *exporter)
{
    const struct batch *oldest = exporter->current.http ? &exporter->current : &exporter->last;
    return exporter->is_slow ? 0 : oldest->sent_ms + exporter->collector.wait_ms;
}

static void wind_up(struct exporter *exporter)
{
    struct batch *current = &exporter->current, *last = &exporter->last;
    struct batch *rest = current->http ? last : current;
    batch_fill(exporter, rest);
    if (!json_array_size(current->spans) && !last->spans)
        return;
    if (rest->spans)
        batch_send(exporter, rest);
    int64_t moment_ends = clock_steady_ms() + MOMENT_MS;
    while (last->http || (current->http && json_array_size(current->spans))) {
        int64_t left = MAX(patience_ends_ms(exporter), moment_ends) - clock_steady_ms();
        loop_wait(exporter->loop, left);
        if (left <= 0)
            break;
    }
}

static void *export_spans(void *data)
{
    struct exporter *exporter = data;
    exporter->loop = loop_new();
    exporter->watch = (struct watch){.fd = exporter->bell[0], .ready = answer_bell, .data = data};
    loop_watch(exporter->loop, &exporter->watch);
    exporter->current.spans = json_array();
    batch_send(exporter, &exporter->current);
    while (!exporter->is_closing)
        loop_wait(exporter->loop, advance(exporter));
    loop_unwatch(exporter->loop, &exporter->watch);
    wind_up(exporter);
    batch_drop(&exporter->current);
    batch_drop(&exporter->last);
    loop_free(exporter->loop);
    return NULL;
}

struct exporter *exporter_new(const struct collector *collector)
{
    int bell[2];
    if (process_pipe(bell) != 0)
        return NULL;
    struct arena *arena = arena_new();
    struct exporter *exporter = arena_alloc(arena, sizeof *exporter);
    *exporter = (struct exporter){
        .arena = arena,
        .collector = *collector,
        .bell = {bell[0], bell[1]},
        .queue = js_own(arena, json_array()),
    };
    exporter->collector.url = arena_strdup(arena, collector->url);
    exporter->collector.headers = js_own(arena, json_deep_copy(collector->headers));
    exporter->collector.resource = js_own(arena, json_deep_copy(collector->resource));
    pthread_mutex_init(&exporter->mutex, NULL);
    exporter->thread = thread_start(export_spans, exporter);
    return exporter;
}

void exporter_add(struct exporter *exporter, json_t *span)
{
    pthread_mutex_lock(&exporter->mutex);
    size_t before = json_array_size(exporter->queue);
    if (before == QUEUE_LIMIT)
        json_array_remove(exporter->queue, 0);
    js_push(exporter->queue, span);
    pthread_mutex_unlock(&exporter->mutex);
    if (!before)
        file_write_fd(exporter->bell[1], "", 1);
}

void exporter_free(struct exporter *exporter)
{
    if (!exporter)
        return;
    exporter->is_closing = true;
    file_write_fd(exporter->bell[1], "", 1);
    pthread_join(exporter->thread, NULL);
    process_close(&exporter->bell[0]);
    process_close(&exporter->bell[1]);
    pthread_mutex_destroy(&exporter->mutex);
    arena_free(exporter->arena);
}
