/* Showing settings, and changing config.json in place. */
#ifndef OPS_SETTINGS_H
#define OPS_SETTINGS_H

#include "ops/call.h"

/*
 * The result has `file`, `changed` if a change was asked for, and `settings`: [{key, value,
 * default, source, help}] for the one key or for all. `source` is a file, a variable or "default".
 * Setting `sessions` or `messages` also edits hook files, and adds `hooks`, `complete` and
 * `restart`, as install does.
 */
int settings_run(struct op_call *call, json_t *result, struct error *err);

#endif
