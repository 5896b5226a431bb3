/* Who plays each part of a workflow. */
#ifndef METHODS_WORKFLOW_CAST_H
#define METHODS_WORKFLOW_CAST_H

#include "methods/method.h"

/*
 * Resolves every consultant of every stage, so that a fault in the last costs nothing. Adds to the
 * inputs `panel`, with all of them in order, and `stages`: for each a list of {alias, label,
 * instructions}, in the same order.
 */
int cast_resolve(struct catalog *catalog, const char *name, const json_t *workflow, json_t *inputs,
                 struct error *err);

#endif
