/* Which operations a server offers to agents. */
#ifndef OPS_TOOLSET_H
#define OPS_TOOLSET_H

#include "engine/engine.h"
#include "ops/op.h"

/*
 * The tools of the groups in `groups` (with commas between; NULL means the `tools` setting, else
 * the default groups), as a NULL-ended list. Only an unknown group in `groups` fails: a broken
 * config gives the default set, so that the server starts and each call can report the fault.
 */
const struct op **toolset_load(struct arena *arena, struct engine *engine, const char *groups,
                               struct error *err);

#endif
