/*
 * A run from the outside: beginning one, taking one over, and ending it. Its owner holds a lock on
 * a file in the run's folder, so "running" with no lock held means that the owner died.
 */
#ifndef ENGINE_LIFECYCLE_H
#define ENGINE_LIFECYCLE_H

#include <stdatomic.h>

#include "catalog/catalog.h"
#include "context/roots.h"
#include "engine/engine.h"
#include "engine/run.h"
#include "os/lock.h"
#include "store/runs.h"

/* Where a run takes place. All of it outlives the run. */
struct run_site {
    struct arena *arena;
    struct engine *engine;
    struct store *store;
    struct catalog *catalog;
    const struct roots *reach;                   /* all that advisors may read, or NULL */
    bool forgets_dry_runs;                       /* they get no record, folder or log */
    const atomic_int *stop;                      /* an enum stop, which any thread may set */
    void (*on_event)(void *data, json_t *event); /* takes the reference */
    void *data;
};

/* Stores a new run with its inputs, from which keys are scrubbed in place. */
struct run *run_begin(const struct run_site *site, const char *tool, json_t *inputs,
                      const struct caps *caps, bool dry_run, struct error *err);

/* Takes over a stored run, and its lock, which the caller had taken before it read the record. */
struct run *run_take_over(const struct run_site *site, const struct run_record *record,
                          struct lock *lock, const struct caps *caps, struct error *err);

/*
 * Ends the run and lets go of it. `outcome` is what its method made, and gains the engine's own
 * fields; `failure` is NULL unless the method failed. Returns the final record.
 */
struct run_record run_end(struct run *run, json_t *outcome, const struct error *failure);

/* runs/ID in the home folder, and the files that consult keeps there. */
const char *run_folder(struct arena *arena, const char *home, const char *id);
#define RUN_LOCK_FILE ".lock"
#define RUN_LOG_FILE "_progress.log"
#define RUN_REPORT_FILE "feed.html"

/* Returns 0 with `*lock` set, or with it NULL if the run has an owner. */
int run_try_lock(struct arena *arena, const char *home, const char *id, struct lock **lock,
                 struct error *err);

/* Corrects a record that says "running" although the run's owner has died. */
int run_check_alive(struct store *store, struct arena *arena, const char *home,
                    struct run_record *record, struct error *err);

/* runs_find(), then run_check_alive(). */
int run_look_up(struct store *store, struct arena *arena, const char *home, const char *id,
                struct run_record *record, struct error *err);

#endif
