#include "telemetry/span.h"

#include <inttypes.h>
#include <string.h>

#include "os/clock.h"
#include "os/random.h"
#include "telemetry/otlp.h"

/* "00-TRACE-PARENT-FLAGS", as W3C's Trace Context has it. */
enum {
    TRACE_DIGITS = 32,
    SPAN_DIGITS = 16,
    TRACE_AT = 3,
    PARENT_AT = TRACE_AT + TRACE_DIGITS + 1,
    FLAGS_AT = PARENT_AT + SPAN_DIGITS + 1,
    PARENT_LENGTH = FLAGS_AT + 2,
    LONGEST_STATE = 512,
    SAMPLED_DIGITS = 13, /* the end of a trace's id, as much of it as a double holds */
};

/* From trace.proto. */
enum {
    KIND_INTERNAL = 1,
    KIND_CLIENT = 3,
    STATUS_CODE_ERROR = 2,
};

/* An id of all zeros is not valid. */
static void write_random_id(char *digits)
{
    snprintf(digits, SPAN_DIGITS + 1, "%016" PRIx64, random_bits() | 1);
}

static bool is_hex(const char *text, size_t digits)
{
    return strspn(text, "0123456789abcdef") == digits;
}

static bool is_id(const char *text, size_t digits)
{
    return is_hex(text, digits) && strspn(text, "0") < digits && text[digits] == '-';
}

/* A later version may add fields. */
static bool is_traceparent(const char *text)
{
    return text && is_hex(text, 2) && text[2] == '-' && strncmp(text, "ff", 2) &&
           is_id(text + TRACE_AT, TRACE_DIGITS) && is_id(text + PARENT_AT, SPAN_DIGITS) &&
           is_hex(text + FLAGS_AT, 2) &&
           (!text[PARENT_LENGTH] || (text[PARENT_LENGTH] == '-' && strncmp(text, "00", 2)));
}

/* By the id, so that every process in a trace decides alike. */
static bool is_sampled(const char *trace_id, double share)
{
    double draw = (double)strtoull(trace_id + TRACE_DIGITS - SAMPLED_DIGITS, NULL, 16);
    return draw >= (1 - share) * (double)(UINT64_C(1) << (4 * SAMPLED_DIGITS));
}

static struct span *span_new(struct arena *arena)
{
    struct span *span = arena_alloc(arena, sizeof *span);
    span->arena = arena;
    span->attributes = js_own(arena, json_object());
    span->events = js_own(arena, json_array());
    span->began_ms = clock_steady_ms();
    write_random_id(span->id);
    return span;
}

static struct span *begin_root(struct arena *arena, const struct tracing *tracing)
{
    struct span *span = span_new(arena);
    struct trace *trace = &span->trace;
    trace->epoch_ms = clock_wall_ms() - span->began_ms;
    bool has_parent = is_traceparent(tracing->parent);
    if (has_parent) {
        memcpy(trace->id, tracing->parent + TRACE_AT, TRACE_DIGITS);
        memcpy(span->parent_id, tracing->parent + PARENT_AT, SPAN_DIGITS);
        if (tracing->state && strlen(tracing->state) <= LONGEST_STATE)
            trace->state = tracing->state;
    } else {
        write_random_id(trace->id);
        write_random_id(trace->id + SPAN_DIGITS);
    }
    bool is_kept = has_parent && tracing->follows_parent
                       ? strtoul(tracing->parent + FLAGS_AT, NULL, 16) & 1
                       : is_sampled(trace->id, tracing->share);
    return is_kept ? span : NULL;
}

struct span *span_begin(const struct catalog *catalog, struct collector *collector)
{
    struct tracing tracing;
    struct error ignored; /* `doctor` reports it */
    if (tracing_read(catalog, &tracing, &ignored) < 0 || !tracing.collector.url)
        return NULL;
    *collector = tracing.collector;
    return begin_root(catalog->arena, &tracing);
}

struct span *span_begin_under(struct arena *arena, const struct span *parent)
{
    struct span *span = span_new(arena);
    span->trace = parent->trace;
    span->exporter = parent->exporter;
    memcpy(span->parent_id, parent->id, sizeof span->parent_id);
    return span;
}

void span_count(struct span *span, const char *attribute, int64_t more)
{
    js_set_int(span->attributes, attribute,
               json_integer_value(json_object_get(span->attributes, attribute)) + more);
}

static json_t *time_of(const struct span *span, int64_t steady_ms)
{
    return otlp_integer((span->trace.epoch_ms + steady_ms) * 1000000);
}

void span_note_error(struct span *span, const char *event, const char *type)
{
    json_t *attributes = js_own(span->arena, json_pack("{ss}", "error.type", type));
    js_push(span->events, json_pack("{so ss so}", "timeUnixNano", time_of(span, clock_steady_ms()),
                                    "name", event, "attributes", otlp_attributes(attributes)));
}

void span_fail(struct span *span, const char *type)
{
    span->has_failed = true;
    js_set_str(span->attributes, "error.type", type);
}

void span_end(struct span *span)
{
    if (!span->exporter)
        return;
    /* It shares nothing with the arena, since another thread will read it. */
    json_t *message = json_object();
    js_set_str(message, "traceId", span->trace.id);
    js_set_str(message, "spanId", span->id);
    js_set_optional(message, "traceState", span->trace.state);
    js_set_optional(message, "parentSpanId", *span->parent_id ? span->parent_id : NULL);
    js_set_str(message, "name", span->name);
    js_set_int(message, "kind", span->is_client ? KIND_CLIENT : KIND_INTERNAL);
    js_set(message, "startTimeUnixNano", time_of(span, span->began_ms));
    js_set(message, "endTimeUnixNano", time_of(span, clock_steady_ms()));
    js_set(message, "attributes", otlp_attributes(span->attributes));
    js_set(message, "events", json_deep_copy(span->events));
    if (span->has_failed)
        js_set(message, "status", json_pack("{si}", "code", STATUS_CODE_ERROR));
    exporter_add(span->exporter, message);
}
