#include "web/guard.h"

#include "unit.h"

#define BEARER "Bearer secret"

static enum web_verdict judge(void **state, bool on_loopback, struct web_credentials shown)
{
    struct web_guard guard = {"secret", on_loopback, (const char *[]){"panel.example", NULL}};
    return web_guard_judge(*state, &guard, &shown);
}

static void check_hosts(void **state, bool on_loopback, const char *const *hosts,
                        enum web_verdict expected)
{
    for (; *hosts; hosts++) {
        struct web_credentials shown = {.host = *hosts, .authorization = BEARER};
        if (judge(state, on_loopback, shown) != expected)
            fail_msg("Host: %s", *hosts);
    }
}

static void its_own_names_pass_on_any_port(void **state)
{
    const char *hosts[] = {"localhost", "LocalHost:9", "127.0.0.1:65535",
                           "127.8.9.1", "[::1]:80",    "panel.example:443",
                           NULL};
    check_hosts(state, true, hosts, WEB_BY_BEARER);
    check_hosts(state, false, hosts, WEB_BY_BEARER);
}

static void private_names_pass_only_beyond_loopback(void **state)
{
    const char *hosts[] = {"consult:8765", "10.0.0.7:1",           "[fd00::7]",
                           "nas.local",    "host.docker.internal", NULL};
    check_hosts(state, true, hosts, WEB_FOREIGN_HOST);
    check_hosts(state, false, hosts, WEB_BY_BEARER);
}

static void public_and_malformed_names_never_pass(void **state)
{
    const char *public[] = {"evil.example",  "localhost.evil.example", "127.0.0.1.evil.example",
                            "evil.example.", "x.panel.example",        NULL};
    const char *malformed[] = {"",      "[",          "[::1",          "[::1]x",        "::1",
                               "[box]", "localhost:", "localhost:1:2", "localhost@box", NULL};
    for (int on_loopback = 0; on_loopback <= 1; on_loopback++) {
        check_hosts(state, on_loopback, public, WEB_FOREIGN_HOST);
        check_hosts(state, on_loopback, malformed, WEB_FOREIGN_HOST);
    }
    assert_int_equal(judge(state, true, (struct web_credentials){.authorization = BEARER}),
                     WEB_FOREIGN_HOST);
}

static void a_cookie_serves_only_its_own_origin(void **state)
{
    static const struct {
        const char *origin, *fetch_site;
        enum web_verdict by_cookie, by_bearer;
    } cases[] = {
        {NULL, NULL, WEB_BY_COOKIE, WEB_BY_BEARER},
        {NULL, "none", WEB_BY_COOKIE, WEB_BY_BEARER},
        {"http://localhost:80", "same-origin", WEB_BY_COOKIE, WEB_BY_BEARER},
        {NULL, "same-site", WEB_BORROWED_COOKIE, WEB_BY_BEARER},
        {NULL, "cross-site", WEB_BORROWED_COOKIE, WEB_BY_BEARER},
        {"http://localhost:8080", NULL, WEB_BORROWED_COOKIE, WEB_BY_BEARER},
        {"http://127.0.0.1:80", NULL, WEB_BORROWED_COOKIE, WEB_BY_BEARER},
        {"http://localhost.evil.example", NULL, WEB_FOREIGN_ORIGIN, WEB_FOREIGN_ORIGIN},
        {"http://localhost:80/", NULL, WEB_FOREIGN_ORIGIN, WEB_FOREIGN_ORIGIN},
        {"null", "same-origin", WEB_FOREIGN_ORIGIN, WEB_FOREIGN_ORIGIN},
        {"", NULL, WEB_FOREIGN_ORIGIN, WEB_FOREIGN_ORIGIN},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct web_credentials shown = {.host = "localhost:80",
                                        .origin = cases[i].origin,
                                        .fetch_site = cases[i].fetch_site,
                                        .cookie = "secret"};
        assert_int_equal(judge(state, true, shown), cases[i].by_cookie);
        shown.authorization = BEARER;
        assert_int_equal(judge(state, true, shown), cases[i].by_bearer);
    }
}

static void a_wrong_cookie_is_no_token(void **state)
{
    struct web_credentials shown = {.host = "localhost", .cookie = "secre"};
    assert_int_equal(judge(state, true, shown), WEB_NO_TOKEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(its_own_names_pass_on_any_port),
        arena_test(private_names_pass_only_beyond_loopback),
        arena_test(public_and_malformed_names_never_pass),
        arena_test(a_cookie_serves_only_its_own_origin),
        arena_test(a_wrong_cookie_is_no_token),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
