/* The handlers of the `tasks` group. */
#ifndef OPS_TASKS_H
#define OPS_TASKS_H

#include "ops/call.h"

int tasks_op_dispatch(struct op_call *call, json_t *result, struct error *err);
int tasks_op_status(struct op_call *call, json_t *result, struct error *err);
int tasks_op_cancel(struct op_call *call, json_t *result, struct error *err);

#endif
