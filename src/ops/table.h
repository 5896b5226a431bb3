/* The operations by name, for the code that defines or calls one in particular. */
#ifndef OPS_TABLE_H
#define OPS_TABLE_H

#include "methods/params.h"
#include "ops/op.h"

#define OP(name) extern const struct op op_##name;
#include "ops/table.def"
#undef OP

/* Of table_rag.c and table_keys.c, for others to borrow. */
extern const struct param param_if_exists, param_into_folder, param_key_provider;

#endif
