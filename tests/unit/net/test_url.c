#include "net/url.h"
#include "unit.h"

static void only_http_and_https_are_valid(void **state)
{
    (void)state;
    assert_true(url_is_valid("http://a.example:81/v1?x=1"));
    assert_true(url_is_valid("HTTPS://a.example"));
    const char *bad[] = {NULL,           "", "a.example", "file:///x", "ftp://a.example", "http://",
                         "http://a:port"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_false(url_is_valid(bad[i]));
}

static void loopback_is_judged_by_the_host(void **state)
{
    (void)state;
    const char *near[] = {"http://LocalHost:1", "http://a.localhost/", "http://127.9.8.7",
                          "https://[::1]:2/v1"};
    const char *far[] = {"http://localhost.example",
                         "http://127.0.0.1.example",
                         "http://localhost@a.example",
                         "http://notlocalhost",
                         "http://128.0.0.1",
                         "http://[::2]",
                         "localhost"};
    for (size_t i = 0; i < COUNT(near); i++)
        assert_true(url_is_loopback(near[i]));
    for (size_t i = 0; i < COUNT(far); i++)
        assert_false(url_is_loopback(far[i]));
}

static void display_hides_secrets(void **state)
{
    assert_string_equal(url_display(*state, "https://me:pw@a.example/@v1?key=k"),
                        "https://a.example/@v1");
    assert_string_equal(url_display(*state, "https://me:p/w@a.example/v1"), "https://a.example/v1");
    assert_string_equal(url_display(*state, "me:pw@a.example"), "a.example");
}

static void append_keeps_both_queries(void **state)
{
    assert_string_equal(url_append(*state, "http://a/v1/", "/x"), "http://a/v1/x");
    assert_string_equal(url_append(*state, "http://a/v1?v=2#f", "/x"), "http://a/v1/x?v=2");
    assert_string_equal(url_append(*state, "http://a?v=2", "/x?alt=sse"), "http://a/x?alt=sse&v=2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(only_http_and_https_are_valid),
        arena_test(loopback_is_judged_by_the_host),
        arena_test(display_hides_secrets),
        arena_test(append_keeps_both_queries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
