#include "telemetry/otlp.h"

#include <inttypes.h>

#include "net/url.h"
#include "telemetry/protobuf.h"

#define ANSWER_LIMIT (64 * KIB)

enum {
    CHECK_TIMEOUT_MS = 3000
};

json_t *otlp_integer(int64_t number)
{
    return json_sprintf("%" PRId64, number);
}

static json_t *any_value(const json_t *value)
{
    if (json_is_integer(value))
        return json_pack("{so}", "intValue", otlp_integer(json_integer_value(value)));
    if (!json_is_array(value)) {
        const char *type = json_is_string(value) ? "stringValue"
                           : json_is_real(value) ? "doubleValue"
                                                 : "boolValue";
        return json_pack("{so}", type, json_deep_copy(value));
    }
    json_t *values = json_array();
    js_each (item, value)
        js_push(values, any_value(item));
    return json_pack("{s{so}}", "arrayValue", "values", values);
}

json_t *otlp_attributes(const json_t *object)
{
    json_t *list = json_array(), *value;
    const char *key;
    json_object_foreach ((json_t *)object, key, value)
        js_push(list, json_pack("{ss so}", "key", key, "value", any_value(value)));
    return list;
}

static json_t *export_message(const struct collector *collector, const json_t *spans)
{
    json_t *scope = json_pack("{s{ss ss} sO}", "scope", "name", "consult", "version",
                              CONSULT_VERSION, "spans", spans);
    return json_pack("{s[{s{so} s[o]}]}", "resourceSpans", "resource", "attributes",
                     otlp_attributes(collector->resource), "scopeSpans", scope);
}

struct http *otlp_send(struct loop *loop, const struct collector *collector, const json_t *spans,
                       const struct http_handler *handler, struct error *err)
{
    json_t *message = export_message(collector, spans);
    json_t *headers = json_deep_copy(collector->headers);
    struct buf body = {0};
    if (collector->takes_json)
        js_write(&body, message, 0);
    else
        protobuf_write_export(&body, message);
    http_set_header(headers, "content-type",
                    collector->takes_json ? "application/json" : "application/x-protobuf");
    struct http_request request = {
        .url = collector->url,
        .headers = headers,
        .bytes = &body,
        .timeout_ms = collector->timeout_ms,
        .limit = ANSWER_LIMIT,
    };
    struct http *http = http_start(loop, &request, handler, err);
    buf_release(&body);
    json_decref(headers);
    json_decref(message);
    return http;
}

static void keep_reply(void *data, const struct http_reply *reply)
{
    *(const struct http_reply **)data = reply;
}

/* The body is never quoted, since it may repeat a header. */
static int judge(const char *url, const struct http_reply *reply, struct error *err)
{
    if (reply->status == 401 || reply->status == 403)
        return fail_with(err, ERROR_UPSTREAM,
                         "%s answered with HTTP %d. Check OTEL_EXPORTER_OTLP_HEADERS.", url,
                         reply->status);
    if (reply->status && !http_succeeded(reply))
        return fail_with(err, ERROR_UPSTREAM,
                         "%s answered with HTTP %d. Check the path, and the collector's log.", url,
                         reply->status);
    return reply->error ? fail_with(err, ERROR_UPSTREAM, "%s", reply->error) : 0;
}

int otlp_check(const struct collector *collector, struct error *err)
{
    struct arena *arena = arena_new();
    struct loop *loop = loop_new();
    struct collector hasty = *collector;
    hasty.timeout_ms = MAX(CHECK_TIMEOUT_MS, collector->wait_ms);
    const struct http_reply *reply = NULL;
    struct http *http =
        otlp_send(loop, &hasty, js_own(arena, json_array()),
                  &(struct http_handler){.on_end = keep_reply, .data = &reply}, err);
    while (http && !reply)
        loop_wait(loop, hasty.timeout_ms);
    int status = http ? judge(url_display(arena, collector->url), reply, err) : -1;
    http_free(http);
    loop_free(loop);
    arena_free(arena);
    return status;
}
