/* Runs in the store. */
#ifndef STORE_RUNS_H
#define STORE_RUNS_H

#include "base/json.h"
#include "base/money.h"
#include "store/store.h"

enum run_state {
    RUN_RUNNING,
    RUN_DONE,
    RUN_FAILED,
    RUN_CANCELLED,
    RUN_INTERRUPTED
};

/* By value, and NULL-ended. */
extern const char *const run_state_names[];

struct run_record {
    const char *id, *tool, *title;
    const char *conversation_id; /* for a turn of one, when it is first stored; else NULL */
    const char *parent_id;       /* for a step of another run; else NULL */
    enum run_state state;
    int64_t created_ms, wall_ms;
    money cap;
    money cost;     /* its own and its steps' charges, the unsettled ones at their reservations */
    money reserved; /* the part of that which is not settled */
    bool cost_known, dry_run, partial;
    bool pruned; /* `gc` has removed its text */
};

struct run_records {
    struct run_record *list;
    size_t count;
};

/* These two write several rows, and make their own transaction. `outcome` may be NULL. */
int runs_insert(struct store *store, const struct run_record *run, const char *inputs,
                struct error *err);
int runs_update(struct store *store, const struct run_record *run, const char *outcome,
                struct error *err);

int runs_set_wall(struct store *store, const char *id, int64_t wall_ms, struct error *err);

/* By its id, a prefix or suffix of it that no other has, or "last". */
int runs_find(struct store *store, struct arena *arena, const char *id, struct run_record *run,
              struct error *err);

int runs_exists(struct store *store, const char *id, bool *exists, struct error *err);

/* Newest first, without the steps of other runs. */
int runs_recent(struct store *store, struct arena *arena, int64_t limit, struct run_records *runs,
                struct error *err);

/* A NULL field narrows nothing. */
struct run_filter {
    const char
        *patterns; /* a JSON array of GLOB patterns, all of which the run's words must match */
    const char *tool, *before_id;
    int64_t limit;
};

/* The same, narrowed. A run's words are its id, question, verdict and models. */
int runs_search(struct store *store, struct arena *arena, const struct run_filter *filter,
                struct run_records *runs, struct error *err);

/* An array of the models that it, or its steps, asked as members. */
json_t *runs_models(struct store *store, struct arena *arena, const char *id, struct error *err);

/* Those that still have their text, and were begun before a time. */
int runs_older(struct store *store, struct arena *arena, int64_t before_ms,
               struct run_records *runs, struct error *err);

/* How many still have their text. */
int runs_count_kept(struct store *store, int64_t *count, struct error *err);

/* What the run was asked, and what its method made of it. Each is {} if none is stored. */
json_t *runs_inputs(struct store *store, struct arena *arena, const char *id, struct error *err);
json_t *runs_outcome(struct store *store, struct arena *arena, const char *id, struct error *err);

/* The `source` in its inputs, or {}, without the cost of loading them all. */
json_t *runs_source(struct store *store, struct arena *arena, const char *id, struct error *err);

/* The next runs_update() clears the request. */
int runs_request_cancel(struct store *store, const char *id, struct error *err);
int runs_cancel_requested(struct store *store, const char *id, bool *requested, struct error *err);

int runs_text_bytes(struct store *store, const char *id, int64_t *bytes, struct error *err);

/* Removes all that was asked and answered, and keeps the run's line in the ledger. */
int runs_prune(struct store *store, const char *id, struct error *err);

#endif
