/* Whether a call gets another attempt, and what changes for it. */
#ifndef ENGINE_RETRY_H
#define ENGINE_RETRY_H

#include "engine/state.h"

/*
 * Looks at the attempt that has just ended. If there should be another, sets the call up for it and
 * returns a few words on why. Otherwise returns NULL, having added to the answer's error whatever
 * the user should know of the reason.
 */
const char *retry_plan(struct run *run, struct call *call);

#endif
