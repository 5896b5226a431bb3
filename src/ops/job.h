/*
 * One call of an operation, on a thread of its own. A front end starts it, pulls its events until
 * it has finished, and takes the result. job_stop() may come from any thread, until job_free();
 * the rest belongs to one thread at a time. The job's thread blocks all signals.
 */
#ifndef OPS_JOB_H
#define OPS_JOB_H

#include <stdatomic.h>

#include "engine/engine.h"
#include "ops/op.h"

/* The most bytes of compact JSON that an agent is handed at once. */
#define AGENT_RESULT_LIMIT 16000

/* The most OP_RUNS jobs that a server has at once. */
#define JOB_RUN_LIMIT 32

struct caller {
    bool is_agent;  /* confined to the trusted roots, and given results within the limit above */
    bool is_remote; /* over HTTP: not even an advisor reads outside the roots for it */
    bool forgets_dry_runs; /* it asks for estimates as the user types, so they are not stored */
    double wait_s;         /* how long get_run waits by default */
    const char *thread_id; /* the session that Codex named in its call, else NULL */
    const struct pi *pi;   /* when Pi started consult, else NULL: see catalog/pi.h */
};

struct job;

/* Takes a reference to `args` (which may be NULL) and leaves it unchanged. It cannot fail. */
struct job *job_start(struct engine *engine, const struct op *op, json_t *args,
                      const struct caller *caller);

/*
 * The next event as a new reference, or NULL when the time is up or the job has finished. Each has
 * `event`, `run_id`, and a one-line `message` for people:
 *
 *   run_started, run_finished
 *   run_progress, which adds `done` and `total`: rounds, steps or questions
 *   task_update, a worker's step, which has no run
 *   call_queued, call_started, call_progress, call_activity, call_retry, call_finished
 *       These add `call` (a number that stands for the call within this job), `role` (member,
 *       capsule, synthesis), `slug`, `model_id`, and so far `tokens_out`, `latency_ms` and
 *       `cost_usd`. call_progress comes about four times a second for each call in flight, and
 *       adds `phase` (waiting, thinking, writing). call_activity comes when an agent CLI turns to
 *       something new, and then `phase` says what. call_finished adds `status` (a manifest's, or
 *       CANCELLED or SKIPPED), `error`, `cost_known`, and `replayed` if it came from the store.
 */
json_t *job_next_event(struct job *job, int64_t timeout_ms);

/* Whether the work has ended and every event has been taken. */
bool job_finished(struct job *job);

/*
 * A new reference to the result; a failure is {ok:false, error:{code, message, run_id}}. While an
 * OP_RUNS job goes on it is what the run has so far, with state "running" and the call to make
 * next, or NULL if the run has yet to begin or is just ending: ask again shortly.
 */
json_t *job_result(struct job *job);

/* Asks it to end soon. A run that the job only watches, as get_run does, goes on. */
void job_stop(struct job *job, enum stop why);

/* Waits for the work to end. NULL is allowed. */
void job_free(struct job *job);

/* All of the above, for a caller that wants no events. Gives a new reference to the result. */
json_t *job_call(struct engine *engine, const struct op *op, json_t *args,
                 const struct caller *caller);

/* A new {ok:false, error:{code, message, run_id}}. `run_id` may be NULL. */
json_t *job_failure(const struct error *err, const char *run_id);

/* The reverse: -1, with the error, if the result is a failure. */
int job_check(const json_t *result, struct error *err);

/* Adds one to a server's count of its runs, or fails if that is at JOB_RUN_LIMIT. */
int job_count_run(atomic_int *runs, struct error *err);

#endif
