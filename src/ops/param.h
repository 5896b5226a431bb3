/* Checking an operation's arguments against its parameters, and those as JSON Schema. */
#ifndef OPS_PARAM_H
#define OPS_PARAM_H

#include "methods/operation.h"

/*
 * Checks `args` (an object, or NULL) against a NULL-ended list, and returns a clean copy that the
 * arena owns. Null counts as absent. A string is accepted for any type: a number, true or false,
 * JSON, one attachment, names with commas between, or `key=value` pairs with commas between.
 */
json_t *params_check(struct arena *arena, const struct param *const *params, const json_t *args,
                     struct error *err);

/*
 * A new JSON Schema, within the subset that every MCP host accepts. Unless it is `in_full`, common
 * parameters have no hint and show their short form. Either form is always accepted.
 */
json_t *params_schema(const struct param *const *params, bool in_full);

/* The same for programs, without that restraint: with bounds, both forms, and all of the help. */
json_t *params_schema_exact(const struct param *const *params);

#endif
