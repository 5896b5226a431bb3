/* As much of protobuf's wire format as an export of spans needs. */
#ifndef TELEMETRY_PROTOBUF_H
#define TELEMETRY_PROTOBUF_H

#include "base/json.h"

/* Appends an ExportTraceServiceRequest, given in OTLP's JSON form. */
void protobuf_write_export(struct buf *out, const json_t *request);

#endif
