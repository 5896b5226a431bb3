/* What a workflow works on, and how a consultant is shown it. */
#ifndef METHODS_WORKFLOW_MATERIAL_H
#define METHODS_WORKFLOW_MATERIAL_H

#include "methods/method.h"

/* Adds any `request` and `conversation` to the inputs, and `notes` on what was cut or redacted. */
int material_resolve(const struct setup *setup, const char *name, const json_t *workflow,
                     json_t *inputs, struct error *err);

/* `earlier` is the previous stage's outputs, each {label, text}, or NULL. */
struct prompt material_prompt(struct arena *arena, const json_t *inputs, const json_t *earlier,
                              const char *instructions);

#endif
