/* One timed piece of a trace. It lives in an arena, on one thread. */
#ifndef TELEMETRY_SPAN_H
#define TELEMETRY_SPAN_H

#include "telemetry/exporter.h"

/* What all the spans under one root have in common. */
struct trace {
    char id[33]; /* in hexadecimal, like the ids of spans */
    const char *state;
    int64_t epoch_ms; /* the wall clock less the steady one, so that a child stays in its parent */
};

struct span {
    /* For its owner to set before the end. */
    const char *name;
    json_t *attributes;        /* strings, numbers, booleans and arrays of those */
    bool is_client;            /* it waits for another program */
    int64_t began_ms;          /* on the steady clock */
    struct exporter *exporter; /* of a root; with none, its spans go nowhere */

    struct arena *arena;
    struct trace trace;
    char id[17], parent_id[17];
    json_t *events;
    bool has_failed;
};

/*
 * Begins a root in the catalogue's arena, and says where it should be sent. It joins the trace of a
 * well-formed $TRACEPARENT. NULL if tracing is off, or if the sampler leaves this trace out.
 */
struct span *span_begin(const struct catalog *catalog, struct collector *collector);

struct span *span_begin_under(struct arena *arena, const struct span *parent);

/* Adds to a whole-numbered attribute, which starts from 0. */
void span_count(struct span *span, const char *attribute, int64_t more);

/* `type` is a word from a fixed list, and never a message. The first of these adds an event. */
void span_note_error(struct span *span, const char *event, const char *type);
void span_fail(struct span *span, const char *type);

/* Hands it to the exporter. Never waits. */
void span_end(struct span *span);

#endif
