/* Workflows for the front ends that offer them as slash commands. */
#ifndef OPS_WORKFLOWS_H
#define OPS_WORKFLOWS_H

#include "ops/call.h"

/*
 * list_workflows' list, from the settings alone. If they are broken it has the built-in workflows,
 * so that there is one to start, which reports the fault. The arena owns it.
 */
json_t *workflows_offered(struct arena *arena, struct engine *engine);

/* Why a run's result has no outputs to show, or NULL if it has. */
const char *workflows_fault(const json_t *result);

/* Its outputs, as the user's next message to their agent. `request` may be NULL. */
const char *workflows_message(struct arena *arena, const json_t *result, const char *request);

#endif
