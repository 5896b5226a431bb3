#include "net/sse.h"
#include "unit.h"

static void note(void *log, const struct sse_event *event)
{
    buf_printf(log, "%s<%s>%s", event->name, event->data, event->unfinished ? "?" : "");
}

/* Feeds `first` bytes, then the rest in pieces of `step`. */
static const char *parse(struct arena *arena, const char *bytes, size_t first, size_t step)
{
    struct buf log = {0};
    struct sse sse = {.on_event = note, .context = &log, .limit = 32};
    size_t length = strlen(bytes);
    bool within = sse_feed(&sse, bytes, first);
    for (size_t at = first; within && at < length; at += step)
        within = sse_feed(&sse, bytes + at, MIN(step, length - at));
    if (within)
        sse_finish(&sse);
    else
        buf_puts(&log, "too large");
    sse_release(&sse);
    return buf_finish(&log, arena);
}

static void any_split_gives_the_same_events(void **state)
{
    static const char *const cases[][2] = {
        {"data: a\n\ndata:b\n\n", "<a><b>"},
        {"event: e\r\ndata: a\r\ndata: b\r\n\r\ndata: c\r\n\r\n", "e<a\nb><c>"},
        {"data: a\rdata: b\r\rdata: c\r\r", "<a\nb><c>"},
        {"\xEF\xBB\xBF"
         "data: a\n\n",
         "<a>"},
        {": {note}\n\nid: 1\nretry: 5\ndatabase: x\ndata:  a\n\n", "< a>"},
        {"event: lost\n\ndata\n\n", "<>"},
        {"data: a\n\ndata: b", "<a><b>?"},
        {"data: a\n", "<a>?"},
        {"data: a\n\n{\n \"e\": [\"}\\\"\"]\n\n}\ndata: b\n\n",
         "<a><{\n \"e\": [\"}\\\"\"]\n\n}><b>"},
        {"data: a\n{}", "<a><{}>"},
        {"\n  [{}]", "<[{}]>"},
        {"{\"a\":", "<{\"a\":>?"},
        {"data: 01234567890123456789\n\ndata: 01234567890123456789\n\n",
         "<01234567890123456789><01234567890123456789>"},
        {"data: a\n\ndata: 012345678901234567890123456789\n\n", "<a>too large"},
        {"data: 01234567890123456789\ndata: 01234567890123456789\n\n", "too large"},
        {"[\"012345678901234567890123456789\"]", "too large"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_string_equal(parse(*state, cases[i][0], 0, 1), cases[i][1]);
        for (size_t split = 0; split <= strlen(cases[i][0]); split++)
            assert_string_equal(parse(*state, cases[i][0], split, KIB), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {arena_test(any_split_gives_the_same_events)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
