/* Telling the caller how a panel went. All of it is counted here, and none is a model's claim. */
#ifndef METHODS_MANIFEST_H
#define METHODS_MANIFEST_H

#include "methods/answers.h"

/* A new array with an entry for each member whose call has ended. */
json_t *manifest_new(struct arena *arena, const struct answers *answers, const char *run_id);

/* "2 of 4 answered. No answer from ...", or NULL if all did. */
const char *manifest_shortfall(struct arena *arena, const struct answers *answers);

/* Sentences on why the answers are weaker evidence than their number suggests, or "". */
const char *manifest_notice(struct arena *arena, const struct answers *answers,
                            const json_t *left_out);

/*
 * Puts the manifest, notice and attachments in the outcome, and any shortfall on the run. With no
 * usable answer it fails with each member's cause.
 */
int manifest_report(struct run *run, const json_t *inputs, const struct answers *answers,
                    json_t *outcome, struct error *err);

/* The fields that describe the request, for a run that called nobody as well. */
void manifest_describe_inputs(struct run *run, const json_t *inputs, json_t *outcome);

#endif
