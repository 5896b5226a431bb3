#include "backends/trial.h"
#include "net/server.h"

#define DATA(json) "data: " json "\n\n"
#define SAY(text) DATA("{'choices':[{'delta':{'content':'" text "'}}]}")
#define FINISH(reason) DATA("{'choices':[{'delta':{},'finish_reason':'" reason "'}]}")
#define DONE DATA("[DONE]")
#define CLAUDE(text, stop) \
    "{'type':'message','content':[{'text':'" text "'}],'stop_reason':'" stop "'}"
#define GEMINI(text, stop)                                                                 \
    DATA("{'candidates':[{'content':{'parts':[{'text':'" text "'}]},'finishReason':'" stop \
         "','continuationToken':'next'}]}")
#define WRITE(text) DATA("{'type':'response.output_text.delta','delta':'" text "'}")
#define INCOMPLETE(why) \
    DATA("{'type':'response.incomplete','response':{'incomplete_details':{'reason':'" why "'}}}")

static const char *const wires[] = {"anthropic", "responses", "chat", "gemini"};

static const char *transcript(struct arena *arena, const char *wire, const char *kind)
{
    struct buf bytes = {0};
    struct error err;
    assert_int_equal(
        file_read(arena_printf(arena, TEST_DATA "/wire/%s.%s", wire, kind), MIB, &bytes, &err), 0);
    return buf_finish(&bytes, arena);
}

/* The end of the body is never signalled: the terminal event must be enough. */
static void check_split(const char *wire, const char *bytes, size_t first, size_t step)
{
    struct arena *arena = arena_new();
    struct trial *trial = trial_new(arena, wire);
    trial_begin(trial);
    trial_feed(trial, bytes, first);
    for (size_t at = first, length = strlen(bytes); at < length; at += step)
        trial_feed(trial, bytes + at, MIN(step, length - at));
    assert_true(trial->attempt.done);
    assert_ending(&trial->attempt, STATUS_OK, ADVICE_NONE, "Use 🦆DB.");
    assert_string_equal(usage_text(&trial->attempt),
                        str_eq(wire, "gemini") ? "80+20+0 in, 5+7 out" : "70+20+10 in, 5+7 out");
    if (!str_eq(wire, "responses") || *bytes != '{')
        assert_int_equal(trial->attempt.thought_bytes, strlen("Hmm."));
    arena_free(arena);
}

static void transcripts_read_the_same_at_every_split(void **state)
{
    for (size_t i = 0; i < 2 * COUNT(wires); i++) {
        const char *bytes = transcript(*state, wires[i / 2], i % 2 ? "json" : "sse");
        check_split(wires[i / 2], bytes, 0, 1);
        for (size_t split = 0; split < strlen(bytes); split++)
            check_split(wires[i / 2], bytes, split, MIB);
    }
}

static void a_stream_cut_anywhere_is_retried(void **state)
{
    for (size_t i = 0; i < COUNT(wires); i++) {
        const char *bytes = transcript(*state, wires[i], "sse");
        /* The closing brace of the event that makes the answer whole. */
        const char *last =
            str_eq(wires[i], "chat") ? strstr(bytes, "\"stop\"}]}") + 8 : strrchr(bytes, '}');
        for (size_t length = 0; bytes + length <= last; length++) {
            struct trial *trial = trial_new(*state, wires[i]);
            trial_run(trial, arena_strndup(*state, bytes, length));
            assert_ending(&trial->attempt, STATUS_ERROR, ADVICE_RETRY, "cut off");
        }
    }
}

static void another_wires_reply_is_malformed(void **state)
{
    for (size_t i = 0; i < COUNT(wires); i++)
        for (size_t j = 0; j < 2 * COUNT(wires); j++)
            if (i != j / 2)
                assert_ending(trial_run(trial_new(*state, wires[i]),
                                        transcript(*state, wires[j / 2], j % 2 ? "json" : "sse")),
                              STATUS_MALFORMED, ADVICE_NONE, "base_url and wire");
}

static const struct {
    const char *wire, *body;
    enum status status;
    enum advice advice;
    const char *said;
} endings[] = {
    {"chat", SAY("a") FINISH("stop"), STATUS_OK, ADVICE_NONE, "a"},
    {"chat", SAY("a") "data: [DONE]", STATUS_OK, ADVICE_NONE, "a"},
    {"chat", "event: ping\ndata: pong\n\ndata:\n\n" SAY("a") DONE SAY("b"), STATUS_OK, ADVICE_NONE,
     "a"},
    {"chat", SAY("a\\u0000\xFF") DONE, STATUS_OK, ADVICE_NONE, "a\uFFFD\uFFFD"},
    {"chat", ": wait\n\n{'choices':[{'message':{'content':'a'}}]}", STATUS_OK, ADVICE_NONE, "a"},
    {"chat", SAY("a") FINISH("length") DONE, STATUS_TRUNCATED, ADVICE_NONE, "a"},
    {"chat", FINISH("length") DONE, STATUS_EMPTY, ADVICE_MORE_ROOM, "16000 tokens"},
    {"chat", SAY(" \\n") FINISH("stop") DONE, STATUS_EMPTY, ADVICE_NONE, "without writing"},
    {"chat", SAY("a") FINISH("content_filter"), STATUS_CONTENT_FILTERED, ADVICE_NONE, "filter"},
    {"chat", SAY("a") FINISH("aborted") DONE, STATUS_ERROR, ADVICE_RETRY, "aborted"},
    {"chat", DATA("{'choices':[{'delta':{'refusal':'No.'}}]}") DONE, STATUS_REFUSED, ADVICE_NONE,
     "No."},
    {"chat", SAY("\\n<th") SAY("ink>x<</thi") SAY("nk>\\n") SAY("\\na <think>") DONE, STATUS_OK,
     ADVICE_NONE, "a <think>"},
    {"chat", SAY(" <th") SAY("ead>") DONE, STATUS_OK, ADVICE_NONE, " <thead>"},
    {"chat", SAY("<t") DONE, STATUS_OK, ADVICE_NONE, "<t"},
    {"chat", SAY("<think>x") FINISH("length"), STATUS_EMPTY, ADVICE_MORE_ROOM, "whole limit"},
    {"chat", SAY("a") DATA("{'choi") SAY("b") DONE, STATUS_MALFORMED, ADVICE_NONE, "broken"},
    {"chat", "\xEF\xBB\xBF\n<!doctype html>", STATUS_MALFORMED, ADVICE_NONE, "base_url"},
    {"chat", "Ollama is running", STATUS_MALFORMED, ADVICE_NONE, "Ollama is running"},
    {"chat", SAY("a") "event: error\ndata: boom\n\n" DONE, STATUS_ERROR, ADVICE_RETRY, "boom"},
    {"chat", SAY("a") DATA("{'error':{'code':429,'message':'Slow.'}}") DONE, STATUS_RATE_LIMITED,
     ADVICE_RETRY, "midway"},
    {"anthropic", CLAUDE("a", "max_tokens"), STATUS_TRUNCATED, ADVICE_NONE, "a"},
    {"anthropic", CLAUDE("a", "model_context_window_exceeded"), STATUS_TRUNCATED, ADVICE_NONE, "a"},
    {"anthropic", CLAUDE("", "model_context_window_exceeded"), STATUS_EMPTY, ADVICE_LESS_INPUT,
     "window"},
    {"anthropic", CLAUDE("a", "refusal"), STATUS_REFUSED, ADVICE_NONE, "declined"},
    {"anthropic", CLAUDE("a", "pause_turn"), STATUS_ERROR, ADVICE_RETRY, "pause_turn"},
    {"anthropic", CLAUDE("a", "schema_enforcement_failed"), STATUS_MALFORMED, ADVICE_NONE,
     "schema"},
    {"anthropic", DATA("{'type':'error','error':{'type':'overloaded_error','message':'Busy'}}"),
     STATUS_ERROR, ADVICE_RETRY, "overloaded"},
    {"responses", WRITE("a") INCOMPLETE("max_output_tokens"), STATUS_TRUNCATED, ADVICE_NONE, "a"},
    {"responses", INCOMPLETE("max_output_tokens"), STATUS_EMPTY, ADVICE_MORE_ROOM, "whole limit"},
    {"responses", INCOMPLETE("content_filter"), STATUS_CONTENT_FILTERED, ADVICE_NONE, "filter"},
    {"responses", WRITE("a") INCOMPLETE("other"), STATUS_ERROR, ADVICE_RETRY, "other"},
    {"responses",
     "{'status':'completed','output':[{'type':'message','content':[{'refusal':'No.'}]}]}",
     STATUS_REFUSED, ADVICE_NONE, "No."},
    {"responses", WRITE("a") DATA("{'type':'error','code':'server_error','message':'Oops'}"),
     STATUS_ERROR, ADVICE_RETRY, "Oops"},
    {"responses",
     DATA("{'type':'response.failed','response':{'error':{'code':'insufficient_quota'}}}"),
     STATUS_ERROR, ADVICE_NONE, "no credit"},
    {"gemini", GEMINI("a", "MAX_TOKENS"), STATUS_TRUNCATED, ADVICE_NONE, "a"},
    {"gemini", GEMINI("a", "RECITATION"), STATUS_CONTENT_FILTERED, ADVICE_NONE, "RECITATION"},
    {"gemini", GEMINI("a", "OTHER"), STATUS_ERROR, ADVICE_RETRY, "OTHER"},
    {"gemini", "{'promptFeedback':{'blockReason':'OTHER'}}", STATUS_CONTENT_FILTERED, ADVICE_NONE,
     "OTHER"},
    {"gemini", GEMINI("a", "") "{\n 'error': {'code': 503, 'message': 'Busy'}\n}", STATUS_ERROR,
     ADVICE_RETRY, "Busy"},
};

static void each_ending_has_its_status(void **state)
{
    for (size_t i = 0; i < COUNT(endings); i++)
        assert_ending(trial_run(trial_new(*state, endings[i].wire), endings[i].body),
                      endings[i].status, endings[i].advice, endings[i].said);
}

static void gemini_pauses_and_goes_on(void **state)
{
    const struct attempt *first =
        trial_run(trial_new(*state, "gemini"), GEMINI("a", "CONTINUATION"));
    assert_ending(first, STATUS_TRUNCATED, ADVICE_CONTINUE, "a");
    assert_string_equal(first->continuation, "next");
    struct trial *second = trial_new(*state, "gemini");
    second->attempt.continuation = first->continuation;
    assert_ending(trial_run(second, GEMINI(" <think>", "STOP")), STATUS_OK, ADVICE_NONE,
                  " <think>");
}

static const struct attempt *with_usage(struct arena *arena, const char *row, const char *usage)
{
    struct trial *trial = trial_new(arena, "chat");
    trial->provider.row = json_of(arena, row);
    return trial_run(trial,
                     arena_printf(arena, SAY("a") DATA("{'choices':[],'usage':{%s}}") DONE, usage));
}

static void usage_is_normalised(void **state)
{
    static const char *const cases[][2] = {
        {"'prompt_tokens':9,'completion_tokens':2,'prompt_cache_hit_tokens':4",
         "5+4+0 in, 2+0 out"},
        {"'prompt_tokens':9,'completion_tokens':2,'prompt_cache_hit_tokens':40",
         "0+9+0 in, 2+0 out"},
        {"'prompt_tokens':9,'completion_tokens':8,'total_tokens':22,'completion_tokens_details':{'"
         "reasoning_tokens':5}",
         "9+0+0 in, 8+5 out"},
        {"'prompt_tokens':9,'completion_tokens':8,'total_tokens':17,'completion_tokens_details':{'"
         "reasoning_tokens':5}",
         "9+0+0 in, 3+5 out"},
        {"'prompt_tokens':-9,'completion_tokens':2", "0+0+0 in, 2+0 out?"},
        {"'prompt_tokens':9,'completion_tokens':1e300", "9+0+0 in, 100000000+0 out?"},
        {"'prompt_tokens':0,'completion_tokens':0", "0+0+0 in, 0+0 out?"},
        {"", "0+0+0 in, 0+0 out?"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(usage_text(with_usage(*state, "{}", cases[i][0])), cases[i][1]);
}

static void a_stated_cost_is_taken(void **state)
{
    static const struct {
        const char *row, *usage;
        money cost;
    } cases[] = {
        {"{'reports_cost':true}", "'cost':0.002,'cost_details':{'upstream_inference_cost':1}",
         2000000},
        {"{'reports_cost':true}",
         "'cost':0.002,'is_byok':true,'cost_details':{'upstream_inference_cost':1}", 1002000000},
        {"{'reports_cost':true}", "'cost':0", 0},
        {"{'reports_cost':true}", "'cost':-1", -1},
        {"{}", "'cost':3", -1},
        {"{}", "'cost_in_usd_ticks':12340", 1234},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *usage = arena_printf(*state, "'completion_tokens':1,%s", cases[i].usage);
        const struct attempt *attempt = with_usage(*state, cases[i].row, usage);
        assert_int_equal(attempt->has_cost ? attempt->cost : -1, cases[i].cost);
    }
}

static void too_much_is_refused(void **state)
{
    const char *mib = repeated(*state, "0123456789abcdef", 64 * KIB);
    const char *thought =
        arena_printf(*state, DATA("{'choices':[{'delta':{'reasoning':'%s'}}]}"), mib);
    const char *const bodies[][2] = {
        {arena_printf(*state, "%s" SAY("a") DONE, repeated(*state, thought, 16)), "16 MiB"},
        {arena_printf(*state, "data: %s.", repeated(*state, mib, 16)), "16 MiB"},
        {arena_printf(*state, "{'a':'%s'}", repeated(*state, mib, 16)), "16 MiB"},
        {arena_printf(*state, "%s%s", repeated(*state, "[", 129), repeated(*state, "]", 129)),
         "128 levels"},
    };
    for (size_t i = 0; i < COUNT(bodies); i++)
        assert_ending(trial_run(trial_new(*state, "chat"), bodies[i][0]), STATUS_MALFORMED,
                      ADVICE_NONE, bodies[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(transcripts_read_the_same_at_every_split),
        arena_test(a_stream_cut_anywhere_is_retried),
        arena_test(another_wires_reply_is_malformed),
        arena_test(each_ending_has_its_status),
        arena_test(gemini_pauses_and_goes_on),
        arena_test(usage_is_normalised),
        arena_test(a_stated_cost_is_taken),
        arena_test(too_much_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
