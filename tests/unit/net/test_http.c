#include "base/str.h"
#include "net/fetch.h"
#include "net/http.h"
#include "net/server.h"

#define MOVED "HTTP/1.1 302 Found\r\nConnection: close\r\nLocation: /new\r\n\r\n"

static json_t *bearer(struct arena *arena, const char *key)
{
    return js_own(arena, json_pack("{ss+}", "authorization", "Bearer ", key));
}

static struct error err;

/* Runs the server for one fetch, which goes to the server unless it has a URL. */
static json_t *fetch_from(struct arena *arena, struct server *server, struct fetch fetch)
{
    server_start(arena, server);
    fetch.url = fetch.url ? fetch.url : server->url;
    json_t *value = fetch_json(arena, &fetch, &err);
    server_stop(arena, server);
    return value;
}

static void a_large_body_is_posted_at_once(void **state)
{
    struct server server = {.replies = {OK_HEAD "\r\n{\"n\":7}"}};
    json_t *body = js_own(*state, json_string(repeated(*state, "0123456789abcdef", 128 * KIB)));
    json_t *reply = fetch_from(*state, &server,
                               (struct fetch){.headers = bearer(*state, "made-up"), .body = body});
    assert_int_equal(js_int(reply, "n", 0), 7);
    assert_contains(server.requests[0], "authorization: Bearer made-up\r\n");
    assert_contains(server.requests[0], "content-type: application/json\r\n");
    assert_false(str_mentions(server.requests[0], "expect:"));
    assert_true(str_ends(server.requests[0], js_dump(*state, body)));
}

static void a_redirect_is_followed_only_without_a_key(void **state)
{
    struct server open = {.replies = {MOVED, OK_HEAD "\r\n{}"}}, keyed = {.replies = {MOVED}};
    assert_non_null(fetch_from(*state, &open, (struct fetch){0}));
    assert_contains(open.requests[1], "GET /new ");
    assert_null(fetch_from(*state, &keyed, (struct fetch){.headers = bearer(*state, "made-up")}));
    assert_contains(err.message, arena_printf(*state, "redirects to %s/new", keyed.url));
}

static void failures_name_the_url_and_the_cause(void **state)
{
    static const char *const cases[][2] = {
        {"HTTP/1.1 401 No\r\n\r\n", "HTTP 401. Check the key"},
        {OK_HEAD "\r\n<html>", "is not JSON"},
        {OK_HEAD "Content-Length: 9\r\n\r\n{}", "was cut"},
        {OK_HEAD "Content-Length: 16777217\r\n\r\n", "larger than 16 MiB"},
        {OK_HEAD "Content-Encoding: gzip\r\n\r\nnot gzip at all", "No readable HTTP"},
        {"SSH-2.0-Other\r\n", "No readable HTTP"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct server server = {.replies = {cases[i][0]}};
        assert_null(fetch_from(*state, &server, (struct fetch){0}));
        assert_int_equal(err.kind, ERROR_UPSTREAM);
        assert_contains(err.message, server.url);
        assert_contains(err.message, cases[i][1]);
    }
}

static void a_silent_server_times_out(void **state)
{
    struct server server = {.replies = {""}, .lingers = true};
    assert_null(fetch_from(*state, &server, (struct fetch){.timeout_ms = 200}));
    assert_contains(err.message, "Time ran out");
}

static void size_is_counted_after_decoding(void **state)
{
    struct buf reply = {0};
    buf_puts(&reply, OK_HEAD "Content-Encoding: gzip\r\n\r\n");
    assert_int_equal(file_read(TEST_DATA "/wire/17-mib-of-spaces.gz", MIB, &reply, &err), 0);
    struct server server = {.replies = {reply.data}, .length = reply.length};
    assert_null(fetch_from(*state, &server, (struct fetch){0}));
    assert_contains(err.message, "larger than 16 MiB");
    buf_release(&reply);
}

static void what_cannot_be_sent_is_refused(void **state)
{
    struct server idle = {0};
    assert_null(
        fetch_from(*state, &idle, (struct fetch){.headers = bearer(*state, "secret\r\nX: 1")}));
    assert_contains(err.message, "line break");
    assert_null(strstr(err.message, "secret"));
    assert_null(fetch_json(*state, &(struct fetch){.url = "file://" TEST_DATA}, &err));
    assert_contains(err.message, "not an http:// or https:// URL");

    setenv("SSL_CERT_FILE", TEST_DATA "/none.pem", 1);
    assert_null(fetch_json(
        *state, &(struct fetch){.url = str_replace(*state, idle.url, "http", "https")}, &err));
    assert_contains(err.message, "SSL_CERT_FILE names");
    unsetenv("SSL_CERT_FILE");
}

static void proxies_are_used_except_for_loopback(void **state)
{
    static const char *const cases[][3] = {
        {"http_proxy", "http://api.invalid/x", "GET http://api.invalid/x "},
        {"HTTP_PROXY", "http://api.invalid/x", "GET http://api.invalid/x "},
        {"https_proxy", "https://api.invalid/x", "CONNECT api.invalid:443 "},
        {"HTTPS_PROXY", "https://api.invalid/x", "CONNECT api.invalid:443 "},
        {"ALL_PROXY", "https://api.invalid/x", "CONNECT api.invalid:443 "},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct server proxy = {.replies = {"HTTP/1.1 407 Who\r\n\r\n"}};
        struct server local = {.replies = {OK_HEAD "\r\n{}"}};
        server_start(*state, &proxy);
        setenv(cases[i][0], proxy.url, 1);
        assert_non_null(fetch_from(*state, &local, (struct fetch){0}));
        assert_null(fetch_json(*state, &(struct fetch){.url = cases[i][1]}, &err));
        unsetenv(cases[i][0]);
        server_stop(*state, &proxy);
        assert_contains(proxy.requests[0], cases[i][2]);
    }
    assert_contains(err.message, "password in ALL_PROXY");
}

static void retry_after_is_read_in_every_form(void **state)
{
    static const struct {
        const char *headers;
        int64_t wait_ms;
    } cases[] = {
        {"{}", -1},
        {"{'retry-after':'2'}", 2000},
        {"{'retry-after':'0.25'}", 250},
        {"{'retry-after':'0'}", 0},
        {"{'retry-after':'-1'}", -1},
        {"{'retry-after':'soon'}", -1},
        {"{'retry-after':'1e300'}", INT64_C(31536000000)},
        {"{'retry-after':'2','retry-after-ms':'40'}", 40},
        {"{'retry-after':'Sun, 06 Nov 1994 08:49:37 GMT'}", 0},
        {"{'retry-after':'Sun, 06 Nov 1994 08:49:37 GMT','date':'Sun, 06 Nov 1994 08:49:30 GMT'}",
         7000},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        json_t *headers = js_read(*state, str_replace(*state, cases[i].headers, "'", "\""));
        assert_int_equal(http_retry_after_ms(headers), cases[i].wait_ms);
    }
}

int main(void)
{
    static const char *const inherited[] = {"http_proxy",     "HTTP_PROXY",        "https_proxy",
                                            "HTTPS_PROXY",    "all_proxy",         "ALL_PROXY",
                                            "no_proxy",       "NO_PROXY",          "SSL_CERT_FILE",
                                            "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"};
    for (size_t i = 0; i < COUNT(inherited); i++)
        unsetenv(inherited[i]);
    const struct CMUnitTest tests[] = {
        arena_test(a_large_body_is_posted_at_once),
        arena_test(a_redirect_is_followed_only_without_a_key),
        arena_test(failures_name_the_url_and_the_cause),
        arena_test(a_silent_server_times_out),
        arena_test(size_is_counted_after_decoding),
        arena_test(what_cannot_be_sent_is_refused),
        arena_test(proxies_are_used_except_for_loopback),
        arena_test(retry_after_is_read_in_every_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
