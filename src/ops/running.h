/* Starting, resuming and cancelling runs. */
#ifndef OPS_RUNNING_H
#define OPS_RUNNING_H

#include "ops/call.h"

/* The handler of every operation that has a method. */
int running_begin(struct op_call *call, json_t *result, struct error *err);

int running_resume(struct op_call *call, json_t *result, struct error *err);
int running_cancel(struct op_call *call, json_t *result, struct error *err);

#endif
