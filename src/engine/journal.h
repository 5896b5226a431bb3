/* A run's calls and charges, going to the store and coming back from it. */
#ifndef ENGINE_JOURNAL_H
#define ENGINE_JOURNAL_H

#include "engine/run.h"
#include "store/calls.h"

struct call;

/* A record of the request in the current step, with nothing but its identity filled in. */
struct call_record journal_identify(const struct run *run, const struct request *request);

/* What an earlier sitting stored for it, finished or not. NULL if nothing. */
const struct call_record *journal_earlier(const struct run *run,
                                          const struct call_record *identity);

/* The stored call that stands in for this request, or NULL if it has to be made. */
const struct call_record *journal_find(const struct run *run, const struct request *request);

/* A stored call as an answer. One that never finished is ENDING_PENDING. */
struct answer journal_answer(struct arena *arena, const struct call_record *record);

/* Settles the call's open charge, and stores its answer if it has finished, in one transaction. */
void journal_save(struct run *run, struct call *call);

/* Stores what has streamed so far, and looks for a cancel from another process. */
void journal_tick(struct run *run);

#endif
