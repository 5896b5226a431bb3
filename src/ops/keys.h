/* The handlers of table_keys.c. No result or error holds a key, or repeats an argument. */
#ifndef OPS_KEYS_H
#define OPS_KEYS_H

#include "ops/call.h"

int keys_list(struct op_call *call, json_t *result, struct error *err);
int keys_set(struct op_call *call, json_t *result, struct error *err);
int keys_remove(struct op_call *call, json_t *result, struct error *err);
int keys_test(struct op_call *call, json_t *result, struct error *err);
int keys_move_master(struct op_call *call, json_t *result, struct error *err);
int keys_reset(struct op_call *call, json_t *result, struct error *err);

#endif
