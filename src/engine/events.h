/* Telling the front end, and the run's _progress.log, what is happening. See ops/job.h. */
#ifndef ENGINE_EVENTS_H
#define ENGINE_EVENTS_H

#include "engine/state.h"

/* `what` ends the sentence "The run ...". */
void events_run(struct run *run, const char *name, const char *what);

void events_progress(struct run *run, size_t done, size_t total, const char *message);

void events_call(struct run *run, const struct call *call, const char *name, const char *what);
void events_call_progress(struct run *run, const struct call *call);
void events_call_activity(struct run *run, const struct call *call);
void events_call_finished(struct run *run, const struct call *call, bool replayed);

#endif
