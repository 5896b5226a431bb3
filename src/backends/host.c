#include "backends/host.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/str.h"
#include "os/clock.h"
#include "os/file.h"

enum {
    ERROR_BYTES = 600,
    MOST_TOKENS = 100000000
};

struct waiting {
    struct attempt *attempt;
    json_int_t id;
    struct waiting *next;
};

struct host_link {
    int in, out;
    pthread_mutex_t writing;

    /* The rest belongs to the run's thread. */
    struct buf inbox;
    const char *broken; /* why nothing more can be read, or NULL */
    json_int_t last_id;
    struct waiting *waiting;
    struct loop *loop; /* while anything is waiting */
    struct watch watch;
};

static void release(void *data)
{
    struct host_link *link = data;
    pthread_mutex_destroy(&link->writing);
    buf_release(&link->inbox);
}

struct host_link *host_link_new(struct arena *arena, int in, int out)
{
    struct host_link *link = arena_alloc(arena, sizeof *link);
    *link = (struct host_link){.in = in, .out = out};
    pthread_mutex_init(&link->writing, NULL);
    return arena_defer(arena, release, link);
}

/* A host reads all the time, so a write waits no longer than the pipe takes to drain. */
bool host_link_send(struct host_link *link, json_t *message)
{
    struct buf line = {0};
    js_write(&line, message, 0);
    buf_putc(&line, '\n');
    json_decref(message);
    pthread_mutex_lock(&link->writing);
    int status = file_write_fd(link->out, line.data, line.length);
    pthread_mutex_unlock(&link->writing);
    buf_release(&line);
    return status == 0;
}

/* Reads once, and says whether that completed a line. */
static bool fill(struct host_link *link)
{
    char bytes[16 * KIB];
    ssize_t count = read(link->in, bytes, sizeof bytes);
    if (count > 0 && link->inbox.length < REPLY_LIMIT) {
        buf_add(&link->inbox, bytes, (size_t)count);
        return memchr(bytes, '\n', (size_t)count) != NULL;
    }
    if (count > 0)
        link->broken = "Pi sent more than 16 MiB at once. Compact the conversation, and try again.";
    else if (count == 0 || (errno != EINTR && errno != EAGAIN))
        link->broken = "Pi went away before it had answered. Try again from Pi.";
    return false;
}

/* The next whole line as a new object, or NULL. */
static json_t *take_line(struct host_link *link)
{
    const char *text = buf_text(&link->inbox), *end = memchr(text, '\n', link->inbox.length);
    if (!end || link->broken)
        return NULL;
    struct error ignored;
    json_t *message = js_parse(text, (size_t)(end - text), &ignored);
    buf_consume(&link->inbox, (size_t)(end - text) + 1);
    if (json_is_object(message))
        return message;
    json_decref(message);
    link->broken = "Pi sent a line that is no JSON object. Install the extension that came with "
                   "this consult.";
    return NULL;
}

json_t *host_link_greeting(struct host_link *link, struct arena *arena, struct error *err)
{
    while (!link->broken && !fill(link))
        continue;
    json_t *greeting = js_own(arena, take_line(link));
    return greeting ? greeting : fail_null(err, ERROR_INVALID_INPUT, "%s", link->broken);
}

static void end(struct attempt *attempt, enum status status, const char *error)
{
    attempt->done = true;
    attempt->status = status;
    attempt->error = error;
}

static int64_t tokens(const json_t *reply, const char *path)
{
    int64_t count = js_int(reply, path, 0);
    return MIN(MAX(count, 0), MOST_TOKENS);
}

static void take_reply(struct attempt *attempt, const json_t *reply)
{
    attempt->heard_ms = clock_steady_ms();
    attempt->usage = (struct usage){.fresh = tokens(reply, "usage.input"),
                                    .cached = tokens(reply, "usage.cacheRead"),
                                    .cache_write = tokens(reply, "usage.cacheWrite"),
                                    .visible = tokens(reply, "usage.output")};
    attempt->billing = js_at(reply, "usage") ? BILLING_REPORTED : BILLING_UNKNOWN;
    attempt->has_cost = json_is_number(js_at(reply, "usage.cost.total"));
    attempt->cost = money_from_usd(js_num(reply, "usage.cost.total", 0));

    const char *stop = js_str_or(reply, "stop", "error");
    if (str_eq(stop, "stop") || str_eq(stop, "length")) {
        buf_puts(&attempt->text, js_str_or(reply, "text", ""));
        end(attempt, str_eq(stop, "stop") ? STATUS_OK : STATUS_TRUNCATED, NULL);
        return;
    }
    const char *cause = str_excerpt(attempt->arena, js_str_or(reply, "error", stop), ERROR_BYTES);
    end(attempt, STATUS_ERROR,
        arena_printf(attempt->arena, "Pi's call ended with \"%s\". Check that model in Pi.",
                     cause));
}

static void on_readable(void *data)
{
    struct host_link *link = data;
    bool has_line = fill(link);
    for (json_t *reply; has_line && (reply = take_line(link)); json_decref(reply))
        for (struct waiting *each = link->waiting; each; each = each->next)
            if (each->id == js_int(reply, "id", 0) && !each->attempt->done)
                take_reply(each->attempt, reply);
    for (struct waiting *each = link->waiting; link->broken && each; each = each->next)
        if (!each->attempt->done)
            end(each->attempt, STATUS_ERROR, link->broken);
}

/* Only workflows are hosted, and their prompts are one turn. */
static json_t *describe(const struct attempt *attempt, json_int_t id)
{
    json_t *call = json_pack("{sssI}", "type", "call", "id", id);
    js_set_str(call, "provider", strchr(attempt->provider->name, ':') + 1);
    js_set_str(call, "model", attempt->who->model);
    js_set_optional(call, "system", attempt->system_prompt);
    js_set_str(call, "prompt", attempt->messages[0].text);
    js_set_optional(call, "effort", attempt->effort);
    js_set_int(call, "max_output_tokens", attempt->max_output);
    return call;
}

static void start(struct loop *loop, struct attempt *attempt)
{
    struct host_link *link = attempt->provider->link;
    if (link->broken || !host_link_send(link, describe(attempt, ++link->last_id))) {
        end(attempt, STATUS_ERROR, "Pi can no longer be reached. Try again from Pi.");
        return;
    }
    attempt->billing = BILLING_UNKNOWN;
    if (!link->waiting) {
        link->loop = loop;
        link->watch = (struct watch){.fd = link->in, .ready = on_readable, .data = link};
        loop_watch(loop, &link->watch);
    }
    struct waiting *waiting = arena_alloc(attempt->arena, sizeof *waiting);
    *waiting = (struct waiting){attempt, link->last_id, link->waiting};
    attempt->state = link->waiting = waiting;
}

static void stop(struct attempt *attempt)
{
    struct host_link *link = attempt->provider->link;
    const struct waiting *waiting = attempt->state;
    if (!waiting)
        return;
    if (!attempt->heard_ms)
        host_link_send(link, json_pack("{sssI}", "type", "cancel", "id", waiting->id));
    struct waiting **place = &link->waiting;
    while (*place != waiting)
        place = &(*place)->next;
    *place = waiting->next;
    if (!link->waiting)
        loop_unwatch(link->loop, &link->watch);
}

const struct backend host_backend = {.start = start, .stop = stop};
