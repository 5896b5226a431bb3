#include "web/mcp_sessions.h"

#include "unit.h"

static const struct mcp_session settled = {.is_remote = true, .version = MCP_2025_06_18};

/* Uses a session for an instant, if it can be had. */
static bool touch(struct mcp_sessions *sessions, const char *id, int64_t now_ms)
{
    struct mcp_session *session = mcp_sessions_take(sessions, id, now_ms);
    if (session)
        mcp_sessions_give_back(sessions, session, now_ms);
    return session != NULL;
}

static void a_session_lasts_until_it_has_been_idle_too_long(void **state)
{
    struct mcp_sessions *sessions = mcp_sessions_new(*state);
    const char *id = mcp_sessions_add(sessions, *state, &settled, 0);
    assert_false(touch(sessions, "", 0));
    assert_true(touch(sessions, id, MCP_SESSION_IDLE_MS - 1));
    assert_true(touch(sessions, id, 2 * MCP_SESSION_IDLE_MS - 2));
    assert_false(touch(sessions, id, 3 * MCP_SESSION_IDLE_MS));
}

static void at_the_limit_the_longest_idle_makes_way(void **state)
{
    struct mcp_sessions *sessions = mcp_sessions_new(*state);
    const char *ids[MCP_SESSION_LIMIT];
    for (int i = 0; i < MCP_SESSION_LIMIT; i++)
        ids[i] = mcp_sessions_add(sessions, *state, &settled, i);
    int64_t now = MCP_SESSION_LIMIT;
    const struct mcp_session *busy = mcp_sessions_take(sessions, ids[0], now);

    assert_true(touch(sessions, mcp_sessions_add(sessions, *state, &settled, now), now));
    assert_int_equal(busy->version, settled.version);
    assert_true(touch(sessions, ids[0], now));
    assert_false(touch(sessions, ids[1], now));
    assert_true(touch(sessions, ids[2], now));
}

static void an_ended_session_keeps_its_place_while_it_is_in_use(void **state)
{
    struct mcp_sessions *sessions = mcp_sessions_new(*state);
    const char *id = mcp_sessions_add(sessions, *state, &settled, 0);
    struct mcp_session *ended = mcp_sessions_take(sessions, id, 0);
    mcp_sessions_end(sessions, ended);

    assert_false(touch(sessions, id, 0));
    const char *next = mcp_sessions_add(sessions, *state, &settled, 0);
    assert_ptr_not_equal(mcp_sessions_take(sessions, next, 0), ended);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(a_session_lasts_until_it_has_been_idle_too_long),
        arena_test(at_the_limit_the_longest_idle_makes_way),
        arena_test(an_ended_session_keeps_its_place_while_it_is_in_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
