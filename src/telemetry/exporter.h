/*
 * A thread that sends spans to a collector, so that no run ever waits for one. It makes contact as
 * soon as it starts. By the time that a command ends, a live collector is therefore one round trip
 * away, and a dead one is known not to be worth waiting for.
 */
#ifndef TELEMETRY_EXPORTER_H
#define TELEMETRY_EXPORTER_H

#include "catalog/tracing.h"

struct exporter;

/* Takes a copy of `collector`. NULL if the process has no descriptor to spare. */
struct exporter *exporter_new(const struct collector *collector);

/* Takes over the reference to a span in OTLP's JSON form. Any thread may call it. */
void exporter_add(struct exporter *exporter, json_t *span);

/*
 * Sends what is left, and ends the thread. It waits at most `wait_ms` for a collector that has been
 * answering within that time, and only for a moment for one that has not. NULL is allowed.
 */
void exporter_free(struct exporter *exporter);

#endif
