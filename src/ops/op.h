/* The table of operations: all that consult can do, whichever front end asks. */
#ifndef OPS_OP_H
#define OPS_OP_H

#include "ops/param.h"

/* In a stable order, and NULL-ended. */
extern const struct op *const ops[];

/* An unknown name is an ERROR_INVALID_INPUT with near matches. */
const struct op *op_find(const char *name, struct error *err);

#endif
