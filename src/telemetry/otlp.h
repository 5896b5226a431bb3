/* OTLP over HTTP. Messages are built in its JSON form, and become protobuf as they are sent. */
#ifndef TELEMETRY_OTLP_H
#define TELEMETRY_OTLP_H

#include "catalog/tracing.h"
#include "net/http.h"

/* These two give new references. A 64-bit integer is written as a string. */
json_t *otlp_integer(int64_t number);
json_t *otlp_attributes(const json_t *object);

/* Starts to export an array of spans. An empty one only shows whether the collector is there. */
struct http *otlp_send(struct loop *loop, const struct collector *collector, const json_t *spans,
                       const struct http_handler *handler, struct error *err);

/* Sends an empty export and waits for the answer, for `doctor`. */
int otlp_check(const struct collector *collector, struct error *err);

#endif
