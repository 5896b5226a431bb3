/* One call, from its queue to its answer. */
#ifndef ENGINE_CALL_H
#define ENGINE_CALL_H

#include "engine/state.h"

/* Makes the call. It has ended already if the store answered it, or if it cannot be made. */
struct call *call_new(struct run *run, const struct request *request);

/* Takes the call as far as it can go without waiting. Returns whether anything changed. */
bool call_advance(struct run *run, struct call *call);

/* When it next needs attention even if no bytes arrive, on the steady clock. */
int64_t call_due_ms(const struct call *call);

/* Ends it at once, because the run is being stopped. */
void call_stop(struct run *run, struct call *call);

#endif
