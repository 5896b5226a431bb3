#include "unit.h"

#include "cli/board.h"
#include "cli/layout.h"

static const char calls[] =
    "[{\"event\":\"call_finished\",\"slug\":\"ada\",\"status\":\"OK\",\"tokens_out\":1234,"
    "  \"latency_ms\":65400,\"cost_usd\":0.0042},"
    " {\"event\":\"call_queued\",\"slug\":\"bo\"},"
    " {\"event\":\"call_finished\",\"slug\":\"line\\nbreak\",\"status\":\"TIMEOUT\"},"
    " {\"event\":\"call_progress\",\"slug\":\"日本語のとても長い名前\",\"phase\":\"thinking\"},"
    " {\"event\":\"call_retry\",\"role\":\"synthesis\",\"slug\":\"cy\"}]";

static const char *draw(struct arena *arena, size_t width, size_t height)
{
    return board_draw(arena, js_read(arena, calls), width, height);
}

static void a_line_has_state_tokens_time_and_cost(void **state)
{
    const char *lines = draw(*state, 80, 24);
    const char *parts[] = {"ada",    "done",      "1,234 tokens", "1 min 05 s", "$0.0042",
                           "queued", "timed out", "thinking",     "retrying",   "synthesis by cy"};
    for (size_t i = 0; i < COUNT(parts); i++)
        assert_contains(lines, parts[i]);
}

static void it_fits_a_window_of_any_size(void **state)
{
    for (size_t width = 0; width < 90; width++) {
        for (size_t height = 0; height < 7; height++) {
            size_t count = 0;
            const char *lines = draw(*state, width, height);
            for (const char *end; (end = strchr(lines, '\n')); lines = end + 1, count++)
                assert_in_range(layout_width(arena_strndup(*state, lines, (size_t)(end - lines))),
                                0, width);
            assert_int_equal(count, MIN(height, 5));
        }
    }
}

static void a_narrow_window_keeps_the_name_and_state(void **state)
{
    const char *lines = draw(*state, 40, 24);
    assert_contains(lines, "thinking");
    assert_contains(lines, "1 min 05 s");
    assert_null(strstr(lines, "tokens"));
}

static void a_short_window_shows_calls_at_work_and_counts_the_rest(void **state)
{
    const char *lines = draw(*state, 80, 3);
    assert_contains(lines, "thinking");
    assert_contains(lines, "retrying");
    assert_contains(lines, "and 1 without an answer, 1 queued, 1 done");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(a_line_has_state_tokens_time_and_cost),
        arena_test(it_fits_a_window_of_any_size),
        arena_test(a_narrow_window_keeps_the_name_and_state),
        arena_test(a_short_window_shows_calls_at_work_and_counts_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
