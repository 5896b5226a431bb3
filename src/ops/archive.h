/* Taking runs out of the store: copying one to plain files, and clearing old ones away. */
#ifndef OPS_ARCHIVE_H
#define OPS_ARCHIVE_H

#include "ops/call.h"

int archive_export(struct op_call *call, json_t *result, struct error *err);
int archive_gc(struct op_call *call, json_t *result, struct error *err);

#endif
