/* A seeded property: however an answer is cut into events, and those into bytes, it is the same. */
#include "backends/trial.h"
#include "base/hash.h"

#define TRIALS 150
#define NEXT "\x01" /* between two events */

/* In `delta`, %s is a JSON string. */
static const struct {
    const char *wire, *opening, *delta, *closing;
} formats[] = {
    {"anthropic", "{'type':'message_start','message':{'usage':{'input_tokens':9}}}",
     "{'type':'content_block_delta','delta':{'type':'text_delta','text':%s}}",
     "{'type':'message_delta','delta':{'stop_reason':'end_turn'},'usage':{'output_tokens':4}}" NEXT
     "{'type':'message_stop'}"},
    {"chat", "{'choices':[{'delta':{'role':'assistant'}}]}",
     "{'choices':[{'delta':{'content':%s}}]}",
     "{'choices':[{'delta':{},'finish_reason':'stop'}]}" NEXT
     "{'choices':[],'usage':{'prompt_tokens':9,'completion_tokens':4}}" NEXT "[DONE]"},
    {"gemini", "{'candidates':[{'content':{'parts':[{'text':'Hm.','thought':true}]}}]}",
     "{'candidates':[{'content':{'parts':[{'text':%s}]}}]}",
     "{'candidates':[{'finishReason':'STOP'}],"
     "'usageMetadata':{'promptTokenCount':9,'candidatesTokenCount':4}}"},
    {"responses", "{'type':'response.created','response':{}}",
     "{'type':'response.output_text.delta','delta':%s}",
     "{'type':'response.completed','response':{'status':'completed',"
     "'usage':{'input_tokens':9,'output_tokens':4}}}"},
};

static const char *const words[] = {"a",    " ",         "é",      "日本", "😀",       "\"", "\\",
                                    "\r\n", "\n\ndata:", "[DONE]", "}",    "<think>", "\t"};

static size_t pick(uint64_t *chance, size_t count)
{
    *chance = hash_text(*chance, "next");
    return (size_t)(*chance >> 32) % count;
}

static void add_event(struct buf *stream, uint64_t *chance, const char *data)
{
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    const char *end = ends[pick(chance, COUNT(ends))];
    if (pick(chance, 4) == 0)
        buf_printf(stream, ": still here%s", end);
    buf_printf(stream, "data:%s%s%s%s", pick(chance, 2) ? " " : "", data, end, end);
}

/* Writes a stream, and gives the answer that it carries. */
static const char *write_stream(struct arena *arena, uint64_t *chance, size_t format,
                                struct buf *stream)
{
    struct buf answer = {0}, delta = {0};
    buf_puts(stream, pick(chance, 4) ? "" : "\xEF\xBB\xBF");
    add_event(stream, chance, quoted(arena, formats[format].opening));
    for (size_t events = 1 + pick(chance, 8); events--;) {
        buf_puts(&delta, answer.length ? "" : "So");
        for (size_t count = pick(chance, 5); count--;)
            buf_puts(&delta, words[pick(chance, COUNT(words))]);
        buf_puts(&delta, events ? "" : ".");
        buf_puts(&answer, delta.data);
        struct buf string = {0};
        js_write(&string, js_own(arena, js_text(buf_finish(&delta, arena))),
                 pick(chance, 2) ? JSON_ENSURE_ASCII : 0);
        add_event(stream, chance,
                  str_replace(arena, quoted(arena, formats[format].delta), "%s",
                              buf_finish(&string, arena)));
    }
    for (const char **data = str_split(arena, formats[format].closing, *NEXT); *data; data++)
        add_event(stream, chance, quoted(arena, *data));
    return buf_finish(&answer, arena);
}

static void any_split_of_a_stream_gives_the_answer_that_was_sent(void **state)
{
    uint64_t chance = HASH_START;
    for (size_t i = 0; i < TRIALS * COUNT(formats); i++) {
        struct buf stream = {0};
        const char *answer = write_stream(*state, &chance, i % COUNT(formats), &stream);
        struct trial *trial = trial_new(*state, formats[i % COUNT(formats)].wire);
        size_t most = (size_t)1 << pick(&chance, 10);
        trial_begin(trial);
        for (size_t at = 0, piece; at < stream.length; at += piece) {
            piece = 1 + pick(&chance, MIN(most, stream.length - at));
            trial_feed(trial, stream.data + at, piece);
        }
        reply_end(&trial->reply, &trial->http);
        buf_release(&stream);

        assert_ending(&trial->attempt, STATUS_OK, ADVICE_NONE, answer);
        assert_string_equal(usage_text(&trial->attempt), "9+0+0 in, 4+0 out");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(any_split_of_a_stream_gives_the_answer_that_was_sent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
