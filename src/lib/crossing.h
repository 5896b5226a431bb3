/* JSON on its way to and from the caller, whose thread may be in any locale. */
#ifndef LIB_CROSSING_H
#define LIB_CROSSING_H

#include "ops/op.h"

/* A new reference. NULL stands for no arguments. */
json_t *crossing_read(const struct op *op, const char *arguments, struct error *err);

/* Compact JSON, for consult_free(). */
char *crossing_write(const json_t *value);

#endif
