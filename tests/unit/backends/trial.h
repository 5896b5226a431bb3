/* An attempt to test with. JSON in these tests is written with ' for ", to spare the escapes. */
#ifndef TESTS_BACKENDS_TRIAL_H
#define TESTS_BACKENDS_TRIAL_H

#include "backends/api/reply.h"
#include "base/str.h"
#include "unit.h"

#define KEY "made-up-key-0123456789"

struct trial {
    struct provider provider;
    struct panellist who;
    struct message messages[3];
    struct attempt attempt;
    struct request request;
    struct http_reply http;
    struct reply reply;
};

static inline const char *quoted(struct arena *arena, const char *text)
{
    return str_replace(arena, text, "'", "\"");
}

static inline json_t *json_of(struct arena *arena, const char *text)
{
    json_t *value = js_read(arena, quoted(arena, text));
    assert_non_null(value);
    return value;
}

static inline void trial_release(void *data)
{
    struct trial *trial = data;
    reply_release(&trial->reply);
    buf_release(&trial->attempt.text);
}

static inline struct trial *trial_new(struct arena *arena, const char *wire)
{
    struct trial *trial = arena_alloc(arena, sizeof *trial);
    *trial = (struct trial){
        .provider = {.name = "acme",
                     .wire = wire,
                     .base_url = "http://api.invalid",
                     .key = KEY,
                     .key_name = "ACME_KEY",
                     .key_from = "project/.env"},
        .who.model = "m-1",
        .messages = {{.text = "Q?"}, {.from_model = true, .text = "A."}, {.text = "Sure?"}},
        .attempt = {.arena = arena,
                    .who = &trial->who,
                    .provider = &trial->provider,
                    .system_prompt = "Be brief.",
                    .messages = trial->messages,
                    .message_count = 1,
                    .effort = "low",
                    .max_output = 16000,
                    .retry_after_ms = -1},
        .http.status = 200,
    };
    return arena_defer(arena, trial_release, trial);
}

static inline const struct request *trial_request(struct trial *trial)
{
    struct error err;
    assert_int_equal(request_build(&trial->request, &trial->attempt, &err), 0);
    return &trial->request;
}

/* As if the request had been sent. */
static inline void trial_begin(struct trial *trial)
{
    reply_init(&trial->reply, &trial->attempt, trial_request(trial));
    trial->attempt.billing = BILLING_UNKNOWN;
}

static inline void trial_feed(struct trial *trial, const char *bytes, size_t length)
{
    reply_feed(&trial->reply, &trial->http, bytes, length);
}

/* A whole exchange, in which the server sends `body` and closes. */
static inline const struct attempt *trial_run(struct trial *trial, const char *body)
{
    body = quoted(trial->attempt.arena, body);
    trial_begin(trial);
    trial_feed(trial, body, strlen(body));
    reply_end(&trial->reply, &trial->http);
    assert_true(trial->attempt.done);
    return &trial->attempt;
}

/* `said` is part of the error or, if there should be none, the whole text. */
static inline void assert_ending(const struct attempt *attempt, enum status status,
                                 enum advice advice, const char *said)
{
    const char *text = buf_text(&attempt->text);
    if (attempt->status != status || attempt->advice != advice)
        fail_msg("wanted \"%s\", but got %s with advice %d: %s", said,
                 status_names[attempt->status], attempt->advice,
                 attempt->error ? attempt->error : text);
    if (status == STATUS_OK || status == STATUS_TRUNCATED)
        assert_string_equal(text, said);
    else
        assert_contains(attempt->error, said);
}

static inline const char *usage_text(const struct attempt *attempt)
{
    const struct usage *usage = &attempt->usage;
    return arena_printf(
        attempt->arena, "%lld+%lld+%lld in, %lld+%lld out%s", (long long)usage->fresh,
        (long long)usage->cached, (long long)usage->cache_write, (long long)usage->visible,
        (long long)usage->reasoning, attempt->billing == BILLING_REPORTED ? "" : "?");
}

#endif
