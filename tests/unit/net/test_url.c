#include "net/url.h"
#include "os/libs/libcurl.h"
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

static void validity_agrees_with_libcurl(void **state)
{
    static const char *const rests[] = {
        "a",     "a:",     "a:65535", "a:65536",  "a:8x",        "a:1:2",  ":80",
        "a?b c", "a/\tb",  "a#f",     "me:pw@a",  "me@",         "me@a@b", "me:p/w@a",
        "[::1]", "[::1]x", "[::1",    "[::1]:80", "[]",          "[nope]", "[fe80::1%25eth0]",
        "a_b-c", "a\\b",   "{host}",  "<host>",   "a/caf\u00e9", "?q"};
    struct error err;
    assert_int_equal(dynamic_need(&libcurl_library, &err), 0);
    for (size_t i = 0; i < COUNT(rests); i++) {
        const char *url = arena_printf(*state, "http://%s", rests[i]);
        CURLU *parsed = libcurl.curl_url();
        bool parses = libcurl.curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK;
        libcurl.curl_url_cleanup(parsed);
        if (url_is_valid(url) != parses)
            fail_msg("libcurl %s %s", parses ? "takes" : "refuses", url);
    }
}

static void escape_leaves_only_what_is_unreserved(void **state)
{
    assert_string_equal(url_escape(*state, "aZ9-._~ /%\u00e9"), "aZ9-._~%20%2F%25%C3%A9");
    assert_string_equal(url_escape(*state, ""), "");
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
        arena_test(validity_agrees_with_libcurl),
        arena_test(escape_leaves_only_what_is_unreserved),
        arena_test(loopback_is_judged_by_the_host),
        arena_test(display_hides_secrets),
        arena_test(append_keeps_both_queries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
