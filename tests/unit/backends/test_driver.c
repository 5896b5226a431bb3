#include "backends/trial.h"
#include "net/server.h"

#define STREAM_HEAD OK_HEAD "Content-Type: text/event-stream\r\n\r\n"
#define ANSWER "data: {\"choices\":[{\"delta\":{\"content\":\"a\"}}]}\n\n"
#define DONE "data: [DONE]\n\n"
#define LOADED                                                                  \
    OK_HEAD "\r\n{\"models\":[{\"name\":\"m-10:latest\",\"context_length\":1}," \
            "{\"name\":\"m-1:latest\",\"context_length\":4096}]}"

typedef void beginning(struct loop *loop, struct attempt *attempt);

/* Drives the attempt against the server, which refuses connections if it has no replies. */
static const struct attempt *drive(struct trial *trial, struct server *server, beginning *begin)
{
    struct arena *arena = trial->attempt.arena;
    server_start(arena, server);
    if (!server->replies[0])
        server_stop(arena, server);
    trial->provider.base_url = arena_printf(arena, "%s/v1", server->url);
    struct loop *loop = loop_new();
    begin(loop, &trial->attempt);
    while (!trial->attempt.done)
        loop_wait(loop, 1000);
    backend_for(&trial->provider)->stop(&trial->attempt);
    loop_free(loop);
    if (server->replies[0])
        server_stop(arena, server);
    return &trial->attempt;
}

static const struct attempt *ask(struct arena *arena, struct server *server)
{
    struct trial *trial = trial_new(arena, "chat");
    return drive(trial, server, backend_for(&trial->provider)->start);
}

static int64_t measure(struct arena *arena, struct server *server, const char *row)
{
    struct trial *trial = trial_new(arena, "chat");
    trial->provider.row = json_of(arena, row);
    const struct attempt *attempt = drive(trial, server, backend_for(&trial->provider)->measure);
    assert_int_equal(attempt->billing, BILLING_NONE);
    return attempt->window;
}

static void the_terminal_event_ends_an_open_stream(void **state)
{
    struct server server = {.replies = {STREAM_HEAD ANSWER DONE}, .lingers = true};
    const struct attempt *attempt = ask(*state, &server);
    assert_ending(attempt, STATUS_OK, ADVICE_NONE, "a");
    assert_true(attempt->heard_ms > 0);
    assert_int_equal(attempt->billing, BILLING_UNKNOWN);
    assert_contains(server.requests[0], "POST /v1/chat/completions ");
}

static void framing_does_not_count_as_reply(void **state)
{
    const char *comment = arena_printf(*state, ":%s\n\n", repeated(*state, ".", MIB));
    struct server heavy = {.replies = {arena_printf(*state, STREAM_HEAD "%s" ANSWER DONE,
                                                    repeated(*state, comment, 17))}};
    assert_ending(ask(*state, &heavy), STATUS_OK, ADVICE_NONE, "a");
    struct server endless = {
        .replies = {arena_printf(*state, STREAM_HEAD "%s", repeated(*state, comment, 72))}};
    assert_ending(ask(*state, &endless), STATUS_MALFORMED, ADVICE_NONE, "larger than");
}

static void transport_failures_are_told_apart(void **state)
{
    static const struct {
        const char *reply;
        enum advice advice;
        enum billing billing;
        const char *said;
    } cases[] = {
        {NULL, ADVICE_RETRY, BILLING_NONE, "Is the local server running"},
        {"", ADVICE_RETRY, BILLING_UNKNOWN, "was cut"},
        {OK_HEAD "Content-Length: 999\r\n\r\n" ANSWER, ADVICE_RETRY, BILLING_UNKNOWN, "was cut"},
        {"HTTP/1.1 307 Go\r\nLocation: /v2?k=1\r\n\r\n", ADVICE_NONE, BILLING_NONE,
         "/v2 (HTTP 307)"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct server server = {.replies = {cases[i].reply}};
        const struct attempt *attempt = ask(*state, &server);
        assert_ending(attempt, STATUS_ERROR, cases[i].advice, cases[i].said);
        assert_int_equal(attempt->billing, cases[i].billing);
    }
}

static void ollama_is_measured_once_the_model_is_loaded(void **state)
{
    const char *row = "{'discover':'ollama'}", *none = OK_HEAD "\r\n{\"models\":[]}";
    struct server warm = {.replies = {LOADED}},
                  cold = {.replies = {none, OK_HEAD "\r\n{}", LOADED}};
    assert_int_equal(measure(*state, &warm, row), 4096);
    assert_contains(warm.requests[0], "GET /api/ps ");
    assert_int_equal(measure(*state, &cold, row), 4096);
    assert_contains(cold.requests[1], "POST /api/generate ");
    assert_contains(cold.requests[1], "{\"model\":\"m-1\"}");

    struct server lacking = {.replies = {none, "HTTP/1.1 404 No\r\n\r\n"}}, down = {0};
    assert_int_equal(measure(*state, &lacking, row), 0);
    assert_int_equal(measure(*state, &down, row), 0);
}

static void other_providers_are_not_measured(void **state)
{
    struct trial *trial = trial_new(*state, "chat");
    const struct backend *backend = backend_for(&trial->provider);
    backend->measure(NULL, &trial->attempt);
    assert_true(trial->attempt.done);
    backend->stop(&trial->attempt);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(the_terminal_event_ends_an_open_stream),
        arena_test(framing_does_not_count_as_reply),
        arena_test(transport_failures_are_told_apart),
        arena_test(ollama_is_measured_once_the_model_is_loaded),
        arena_test(other_providers_are_not_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
