/* The catalogue, as the user sees it. */
#ifndef OPS_MODELS_H
#define OPS_MODELS_H

#include "ops/call.h"

int models_list(struct op_call *call, json_t *result, struct error *err);
int models_list_agents(struct op_call *call, json_t *result, struct error *err);
int models_refresh(struct op_call *call, json_t *result, struct error *err);

#endif
