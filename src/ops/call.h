/* For the handlers in ops/: one call of an operation, on its job's thread. */
#ifndef OPS_CALL_H
#define OPS_CALL_H

#include "engine/lifecycle.h"
#include "knowledge/library.h"
#include "ops/job.h"

struct op_call {
    const struct op *op;
    const json_t *args; /* checked and clean */
    struct caller caller;
    struct run_site site; /* its store and catalogue are NULL until asked for below */
    const char *run_id;   /* once there is one: a failure carries it */
};

/* Each is opened on first use, and let go with the call's arena. */
struct store *op_store(struct op_call *call, struct error *err);
struct catalog *op_catalog(struct op_call *call, struct error *err);

/* The catalogue without the user's settings, for when those are broken. */
struct catalog *op_built_in_catalog(struct op_call *call);

/* What may be read for the caller, by the settings in `catalog`. NULL if it is the user. */
const struct roots *op_roots(const struct op_call *call, const struct catalog *catalog);

/* The documents of the project that consult was started in, with progress going out as events. */
const struct library *op_library(struct op_call *call, struct error *err);

/* The run that the `run_id` argument names, in its true state, if the caller may see it. */
int op_find_run(struct op_call *call, struct run_record *record, struct error *err);

/* Sleeps for a moment between looks at the store. False if the call has been asked to stop. */
bool op_pause(struct op_call *call);

#endif
