/*
 * OpenTelemetry's standard variables, from the environment or the home folder's .env. A working
 * directory's .env is never read, so a project cannot send spans anywhere.
 */
#ifndef CATALOG_TRACING_H
#define CATALOG_TRACING_H

#include "catalog/catalog.h"

/* Where spans are sent. */
struct collector {
    const char *url; /* NULL when tracing is off */
    bool takes_json; /* rather than protobuf */
    json_t *headers; /* never to be shown */
    json_t *resource;
    int64_t timeout_ms; /* for one request */
    int64_t wait_ms;    /* how long an exit may wait for an answer */
};

/* The catalogue's arena owns all of it. */
struct tracing {
    struct collector collector;
    const char *parent, *state; /* $TRACEPARENT and $TRACESTATE as they are, or NULL */
    double share;               /* of traces that are kept, from 0 to 1 */
    bool follows_parent;        /* a parent's decision counts before that */
};

/* A setting that cannot be honoured is an error, and leaves tracing off. */
int tracing_read(const struct catalog *catalog, struct tracing *tracing, struct error *err);

/* The credentials among the headers, even when tracing is off, as a NULL-ended list. */
const char **tracing_credentials(const struct catalog *catalog);

#endif
