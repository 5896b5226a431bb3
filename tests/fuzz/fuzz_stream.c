/*
 * Event streams, and each wire format's reader behind them: a reply means the same however it is
 * split. An input that starts with a number from 300 to 599 is the body of a reply of that status.
 */
#include <stdlib.h>

#include "backends/api/reply.h"
#include "fuzz.h"

#define KEY "made-up-key-0123456789"
#define WHOLE 0

struct body {
    int status;
    const char *bytes;
    size_t length;
};

static size_t next_piece(struct input *input, size_t left, size_t most)
{
    size_t piece = most == WHOLE ? left : 1 + fuzz_pick(input, most);
    return MIN(piece, left);
}

static void note_event(void *log, const struct sse_event *event)
{
    buf_printf(log, "%s %zu %d ", event->name, event->length, event->unfinished);
    for (size_t i = 0; i < event->length; i++)
        buf_putc(log, event->data[i] ? event->data[i] : '0');
}

static const char *events_of(struct input *input, size_t limit, size_t most)
{
    struct buf log = {0};
    struct sse sse = {.on_event = note_event, .context = &log, .limit = limit};
    bool within = true;
    for (size_t at = 0, piece; within && at < input->length; at += piece) {
        piece = next_piece(input, input->length - at, most);
        within = sse_feed(&sse, input->bytes + at, piece);
    }
    if (within)
        sse_finish(&sse);
    else
        buf_puts(&log, "too large");
    sse_release(&sse);
    return buf_finish(&log, input->arena);
}

static void check_ending(const struct attempt *attempt)
{
    const struct usage *usage = &attempt->usage;
    require(attempt->done && fuzz_is_text(buf_text(&attempt->text)));
    require(usage->fresh >= 0 && usage->cached >= 0 && usage->cache_write >= 0);
    require(usage->visible >= 0 && usage->reasoning >= 0 && attempt->searches >= 0);
    require(attempt->cost >= 0 && attempt->cost <= MONEY_MAX);
    if (attempt->status == STATUS_OK)
        require(!str_blank(buf_text(&attempt->text)));
    else if (attempt->status != STATUS_TRUNCATED)
        require(fuzz_is_text(attempt->error) && !strstr(attempt->error, KEY));
}

/* All that the engine acts on. An error's words may quote as much as had arrived. */
static const char *describe(const struct attempt *attempt)
{
    const struct usage *usage = &attempt->usage;
    const int64_t facts[] = {attempt->status,   attempt->advice,         attempt->billing,
                             attempt->avoid,    attempt->allowed_tokens, attempt->retry_after_ms,
                             attempt->searches, attempt->cost,           usage->fresh,
                             usage->cached,     usage->cache_write,      usage->visible,
                             usage->reasoning};
    struct buf out = {0};
    for (size_t i = 0; i < COUNT(facts); i++)
        buf_printf(&out, "%lld ", (long long)facts[i]);
    if (attempt->cited)
        js_write(&out, attempt->cited, 0);
    buf_printf(&out, "%s %s", attempt->continuation ? attempt->continuation : "",
               buf_text(&attempt->text));
    return buf_finish(&out, attempt->arena);
}

static const char *outcome_of(struct input *input, const struct body *body, const char *wire,
                              size_t most)
{
    struct provider provider = {.name = "acme",
                                .wire = wire,
                                .base_url = "http://127.0.0.1",
                                .key = KEY,
                                .key_name = "ACME_KEY",
                                .key_from = ".env"};
    struct attempt attempt = {.arena = input->arena,
                              .who = &(struct panellist){.model = "m-1"},
                              .provider = &provider,
                              .system_prompt = "Be brief.",
                              .messages = &(struct message){.text = "Why?"},
                              .message_count = 1,
                              .effort = "low",
                              .max_output = 16000,
                              .search = input->length % 2,
                              .billing = BILLING_UNKNOWN,
                              .retry_after_ms = -1};
    struct request request;
    struct error err;
    require(request_build(&request, &attempt, &err) == 0);

    struct http_reply http = {.status = body->status};
    struct reply reply;
    reply_init(&reply, &attempt, &request);
    for (size_t at = 0, piece; at < body->length; at += piece) {
        piece = next_piece(input, body->length - at, most);
        reply_feed(&reply, &http, body->bytes + at, piece);
    }
    reply_end(&reply, &http);
    check_ending(&attempt);
    const char *outcome = describe(&attempt);
    reply_release(&reply);
    buf_release(&attempt.text);
    return outcome;
}

static struct body body_of(const struct input *input)
{
    long status = strspn(input->text, "0123456789") == 3 ? strtol(input->text, NULL, 10) : 0;
    if (status < 300 || status > 599)
        return (struct body){200, input->bytes, input->length};
    return (struct body){(int)status, input->bytes + 3, input->length - 3};
}

void fuzz_one(struct input *input)
{
    static const char *const wires[] = {"anthropic", "chat", "gemini", "responses"};
    size_t most = (size_t)1 << fuzz_pick(input, 8), limit = (size_t)16 << fuzz_pick(input, 8);
    require(str_eq(events_of(input, limit, WHOLE), events_of(input, limit, most)));

    struct body body = body_of(input);
    /* Judging an error is slow, and is much the same on every wire. */
    bool is_error = body.status != 200 || strstr(input->text, "error");
    size_t first = is_error ? fuzz_pick(input, COUNT(wires)) : 0;
    for (size_t i = first; i < (is_error ? first + 1 : COUNT(wires)); i++)
        require(str_eq(outcome_of(input, &body, wires[i], WHOLE),
                       outcome_of(input, &body, wires[i], most)));
}
