#include "backends/api/driver.h"

#include "backends/api/ending.h"
#include "base/str.h"
#include "catalog/discover.h"
#include "os/clock.h"

/* A stream wraps each token in a few hundred bytes, so its bound grows with the output limit. */
#define STREAM_BASE (64 * MIB)
#define STREAM_BYTES_PER_TOKEN ((size_t)512)
#define STREAM_MOST_TOKENS 2000000

static void on_sent(void *data)
{
    struct driver *driver = data;
    if (!driver->attempt->done)
        driver->attempt->billing = BILLING_UNKNOWN;
}

static bool on_data(void *data, const struct http_reply *http, const char *bytes, size_t length)
{
    struct driver *driver = data;
    driver->attempt->heard_ms = clock_steady_ms();
    reply_feed(&driver->reply, http, bytes, length);
    return !driver->attempt->done;
}

static void on_end(void *data, const struct http_reply *http)
{
    struct driver *driver = data;
    reply_end(&driver->reply, http);
}

static struct driver *driver_new(struct loop *loop, struct attempt *attempt)
{
    struct driver *driver = arena_alloc(attempt->arena, sizeof *driver);
    driver->attempt = attempt;
    driver->loop = loop;
    attempt->state = driver;
    attempt->retry_after_ms = -1;
    return driver;
}

static int send_request(struct driver *driver, struct error *err)
{
    struct attempt *attempt = driver->attempt;
    if (request_build(&driver->request, attempt, err) < 0)
        return -1;
    reply_init(&driver->reply, attempt, &driver->request);
    size_t tokens = (size_t)MIN(attempt->max_output, STREAM_MOST_TOKENS);
    struct http_request request = {
        .url = driver->request.url,
        .headers = driver->request.headers,
        .body = driver->request.body,
        .limit = REPLY_LIMIT,
        .stream_limit = STREAM_BASE + tokens * STREAM_BYTES_PER_TOKEN,
    };
    struct http_handler handler = {on_sent, on_data, on_end, driver};
    driver->http = http_start(driver->loop, &request, &handler, err);
    json_object_clear(driver->request.body); /* it may hold a long prompt */
    return driver->http ? 0 : -1;
}

static void start(struct loop *loop, struct attempt *attempt)
{
    struct error err;
    if (send_request(driver_new(loop, attempt), &err) < 0)
        ending_fail(attempt, STATUS_ERROR, ADVICE_NONE, "%s", err.message);
}

static void measure(struct loop *loop, struct attempt *attempt)
{
    struct driver *driver = driver_new(loop, attempt);
    if (discover_is_ollama(attempt->provider) && attempt->who->privacy == PRIVACY_LOCAL &&
        str_ends(attempt->provider->base_url, "/v1"))
        ollama_measure(driver);
    else
        attempt->done = true;
}

static void stop(struct attempt *attempt)
{
    struct driver *driver = attempt->state;
    http_free(driver->http);
    reply_release(&driver->reply);
    attempt->state = NULL;
}

const struct backend api_backend = {.start = start, .measure = measure, .stop = stop};
