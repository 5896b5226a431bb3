/*
 * What the runs in one home folder share. A process may have several engines, which share no state.
 * Every function here may be called from any thread.
 */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "base/json.h"

struct collector;
struct engine;
struct store;

/* Why work is being stopped. */
enum stop {
    STOP_NONE,
    STOP_CANCEL,    /* someone asked: the run becomes `cancelled` */
    STOP_INTERRUPT, /* the process is ending: the run becomes `interrupted` */
};

/* `home` is the state folder; NULL means $CONSULT_HOME, else ~/.consult. It is not touched yet. */
struct engine *engine_new(const char *home, struct error *err);

/* Every job must have been freed. It sends any spans that are left. NULL is allowed. */
void engine_free(struct engine *engine);

const char *engine_home(const struct engine *engine);

/* A connection to the store for the calling thread alone, until engine_return_store(). */
struct store *engine_borrow_store(struct engine *engine, struct error *err);
void engine_return_store(struct engine *engine, struct store *store);

/* The providers' concurrency limits, which all of this engine's runs count against. */
struct slots *engine_slots(struct engine *engine);

/* What sends its spans, or NULL. The first call starts that, and so chooses the collector. */
struct exporter *engine_exporter(struct engine *engine, const struct collector *collector);

/* Sees each event of every job, on that job's thread, and a `tool_failed` for each that fails. */
typedef void engine_observer(void *data, const json_t *event);

/* Only before the first job. */
void engine_set_observer(struct engine *engine, engine_observer *observe, void *data);

void engine_observe(const struct engine *engine, const json_t *event);

#endif
