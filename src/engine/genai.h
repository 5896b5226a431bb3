/*
 * Spans in the words of OpenTelemetry's conventions for generative AI. Names and numbers go in, and
 * never a prompt, an answer or an error's text, which may quote either.
 */
#ifndef ENGINE_GENAI_H
#define ENGINE_GENAI_H

#include "backends/backend.h"
#include "catalog/secrets.h"
#include "store/ledger.h"
#include "telemetry/span.h"

void genai_name_workflow(struct span *span, const char *tool);

/* `provider` and `effort` may be NULL. */
void genai_name_call(struct span *span, const struct panellist *who,
                     const struct provider *provider, const char *effort);

/* Adds an attempt's tokens and settled charge to the span's, and notes it if it failed. */
void genai_add_attempt(struct span *span, const struct attempt *attempt,
                       const struct charge *charge, const struct secrets *secrets);

/* How the call ended: a reason for finishing, an error, or both. */
void genai_set_status(struct span *span, enum status status);

#endif
