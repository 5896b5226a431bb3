/* A run and its calls as spans. Each of these does nothing for a run that is not traced. */
#ifndef ENGINE_TRACE_H
#define ENGINE_TRACE_H

#include "engine/state.h"

/* Each sitting has a span, so a resume has its own. A child must have been given its parent. */
void trace_run_begin(struct run *run, bool resumed);

/* `failure` is NULL unless the method failed. */
void trace_run_end(struct run *run, const struct error *failure);

void trace_call_begin(struct run *run, struct call *call);

/* The call's attempt is over and has been priced. */
void trace_attempt(struct run *run, struct call *call);

void trace_call_end(struct run *run, struct call *call);

/* A call that the store has answered gets no span, since nothing was spent. It is only counted. */
void trace_replay(struct run *run);

#endif
