/* An operation's arguments as the text that a script or a program hands over. */
#ifndef OPS_ARGUMENTS_H
#define OPS_ARGUMENTS_H

#include "ops/op.h"

/* Whether one of its parameters is a key. */
bool op_takes_secret(const struct op *op);

/* A new reference to the parsed text, which a job goes on to check. No error quotes a key. */
json_t *op_read_arguments(const struct op *op, const char *text, struct error *err);

#endif
