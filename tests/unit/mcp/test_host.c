#include "mcp/host.h"

#include "unit.h"

static int wait_s(const char *name, bool hears_progress)
{
    return (int)mcp_host_wait_s(mcp_host_find(name), hears_progress);
}

static void a_stranger_is_answered_within_a_minute(void **state)
{
    (void)state;
    assert_int_equal(wait_s(NULL, true), 50);
    assert_int_equal(wait_s("pipeline", true), 50);
}

static void a_known_host_is_answered_before_it_gives_up(void **state)
{
    (void)state;
    assert_in_range(wait_s("codex-mcp-client", true), 61, 299);
    assert_in_range(wait_s("gemini-cli-mcp-client", true), 61, 599);
    assert_in_range(wait_s("claude-code", false), 61, 930);
    assert_in_range(wait_s("grok-shell-consult", false), 61, 930);
}

static void some_wait_only_while_they_hear_progress(void **state)
{
    (void)state;
    assert_int_equal(wait_s("opencode", true), 900);
    assert_int_equal(wait_s("opencode", false), 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stranger_is_answered_within_a_minute),
        cmocka_unit_test(a_known_host_is_answered_before_it_gives_up),
        cmocka_unit_test(some_wait_only_while_they_hear_progress),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
