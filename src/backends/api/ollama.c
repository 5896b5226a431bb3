/*
 * Ollama cuts a prompt to the window that it has loaded, without a word, and tells that window only
 * for a model that is in memory. Any failure here just leaves the window unknown: the call that
 * follows will meet the same fault, and explain it.
 */
#include <string.h>
#include <strings.h>

#include "backends/api/driver.h"
#include "base/str.h"
#include "net/url.h"

enum {
    LIST_TIMEOUT_MS = 10000
};

typedef void step(void *driver, const struct http_reply *reply);

static void ask(struct driver *driver, const char *path, const json_t *body, step *next)
{
    struct attempt *attempt = driver->attempt;
    struct arena *arena = attempt->arena;
    const char *base = attempt->provider->base_url;

    struct http_request request = {
        .url = url_append(arena, arena_strndup(arena, base, strlen(base) - strlen("/v1")), path),
        .headers = provider_headers(arena, attempt->provider, NULL),
        .body = body,
        .timeout_ms = body ? 0 : LIST_TIMEOUT_MS, /* loading can take minutes */
        .limit = REPLY_LIMIT,
    };
    struct http_handler handler = {.on_end = next, .data = driver};
    struct error ignored;
    http_free(driver->http);
    driver->http = http_start(driver->loop, &request, &handler, &ignored);
    attempt->done = !driver->http;
}

static bool succeeded(const struct http_reply *reply)
{
    return !reply->fault && http_succeeded(reply);
}

/* Sets the window, and returns whether the model is in the list. */
static bool read_list(struct attempt *attempt, const struct http_reply *reply)
{
    const char *model = attempt->who->model;
    const char *tagged = arena_printf(attempt->arena, "%s:latest", model);
    const json_t *list = js_read(attempt->arena, buf_text(&reply->body));
    js_each (loaded, js_at(list, "models")) {
        const char *name = js_str_or(loaded, "name", js_str_or(loaded, "model", ""));
        if (!strcasecmp(name, model) || !strcasecmp(name, tagged)) {
            attempt->window = MAX(js_int(loaded, "context_length", 0), 0);
            return true;
        }
    }
    return false;
}

static void after_second_look(void *data, const struct http_reply *reply)
{
    struct driver *driver = data;
    read_list(driver->attempt, reply);
    driver->attempt->done = true;
}

static void after_loading(void *data, const struct http_reply *reply)
{
    struct driver *driver = data;
    if (succeeded(reply))
        ask(driver, "/api/ps", NULL, after_second_look);
    else
        driver->attempt->done = true;
}

static const json_t *naming_model(const struct attempt *attempt)
{
    json_t *body = js_own(attempt->arena, json_object());
    js_set_str(body, "model", attempt->who->model);
    return body;
}

static void after_first_look(void *data, const struct http_reply *reply)
{
    struct driver *driver = data;
    struct attempt *attempt = driver->attempt;
    if (!succeeded(reply) || read_list(attempt, reply)) {
        attempt->done = true;
        return;
    }
    ask(driver, "/api/generate", naming_model(attempt), after_loading);
}

/* Ollama may drop an image as silently as it cuts a prompt, so trying one would tell nothing. */
static void after_showing(void *data, const struct http_reply *reply)
{
    struct driver *driver = data;
    struct arena *arena = driver->attempt->arena;
    const json_t *shown = js_read(arena, buf_text(&reply->body));
    const char **capabilities = js_names(arena, js_at(shown, "capabilities"));
    driver->attempt->blind = *capabilities && str_index(capabilities, "vision") < 0;
    ask(driver, "/api/ps", NULL, after_first_look);
}

void ollama_measure(struct driver *driver)
{
    if (driver->attempt->has_images)
        ask(driver, "/api/show", naming_model(driver->attempt), after_showing);
    else
        ask(driver, "/api/ps", NULL, after_first_look);
}
