/*
 * A parser of server-sent events. However the bytes are split, the events are the same.
 *
 * Beyond the standard, a JSON object or array that begins a line is an event, which ends at its
 * closing bracket. Gemini sends errors so, and it makes a plain JSON reply a stream of one event.
 */
#ifndef NET_SSE_H
#define NET_SSE_H

#include <stdbool.h>

#include "base/buf.h"

/* Valid during the callback. */
struct sse_event {
    const char *name; /* "" if it has none */
    const char *data; /* ends in a NUL, but is as it came: it may hold others, or bad UTF-8 */
    size_t length;
    bool unfinished; /* the stream ended inside it, so it may be cut short */
};

/* Set the first three members and zero the rest. End with sse_release(). */
struct sse {
    void (*on_event)(void *context, const struct sse_event *event);
    void *context;
    size_t limit; /* of one event, in bytes */

    struct buf line, name, data;
    size_t mark_length; /* how much of a byte order mark is behind us */
    bool has_data, after_cr;
    size_t depth; /* of brackets, while in bare JSON */
    bool quoted, escaped;
};

/* Returns false if an event is over the limit, after which the parser must not be fed. */
bool sse_feed(struct sse *sse, const char *bytes, size_t length);

/* Says that the stream has ended, and delivers a last event that no blank line followed. */
void sse_finish(struct sse *sse);

void sse_release(struct sse *sse);

#endif
