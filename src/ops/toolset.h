/* Which operations a server offers to agents. */
#ifndef OPS_TOOLSET_H
#define OPS_TOOLSET_H

#include "engine/engine.h"
#include "ops/op.h"

/*
 * The tools of the groups in `groups` (with commas between; NULL means the `tools` setting, else
 * the default groups), as a NULL-ended list. Only an unknown group in `groups` fails: a broken
 * config gives the default set, so that the server starts and each call can report the fault.
 * A group that is behind the gate (ops/gate.h) must also be on, and is never for a remote caller.
 */
const struct op **toolset_load(struct arena *arena, struct engine *engine, const char *groups,
                               bool is_remote, struct error *err);

/* The same list, kept up to date with the settings. Any thread may use it. */
struct toolset;

/* The arena owns it. */
struct toolset *toolset_new(struct arena *arena, struct engine *engine, const char *groups,
                            struct error *err);

/* A copy of the list as it is now. While the settings' files are unchanged, it reads none. */
const struct op **toolset_now(struct toolset *toolset, struct arena *arena, bool is_remote);

/* A number that changes whenever a local caller's list does. It costs the same. */
uint64_t toolset_edition(struct toolset *toolset);

#endif
