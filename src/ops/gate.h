/* The groups of operations that stay shut until the user turns them on. */
#ifndef OPS_GATE_H
#define OPS_GATE_H

#include "ops/job.h"
#include "peers/features.h"

/* Each is turned on by the setting of the same name. NULL-ended. */
extern const char *const gate_groups[];

/* Whether a group is one of those. */
bool gate_guards(const char *group);

/* True of any group that is not. */
bool gate_is_open(struct peer_features features, const char *group);

/* Refuses a call that may not be made now, saying how the user turns its group on. */
int gate_check(const struct catalog *catalog, const struct op *op, const struct caller *caller,
               struct error *err);

#endif
