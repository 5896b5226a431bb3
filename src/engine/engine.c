#include "engine/engine.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "engine/slots.h"
#include "os/env.h"
#include "os/path.h"
#include "store/store.h"
#include "telemetry/exporter.h"

struct engine {
    char *home;
    struct slots *slots;
    engine_observer *observe;
    void *observer_data;

    /* Kept open between runs: closing the last connection makes SQLite sync and delete its log. */
    pthread_mutex_t mutex;
    struct store *idle[4];
    size_t idle_count;

    struct exporter *exporter; /* under the same mutex; NULL until a run is traced */
};

struct engine *engine_new(const char *home, struct error *err)
{
    struct arena *arena = arena_new();
    home = home ? home : env_get("CONSULT_HOME");
    struct engine *engine = NULL;
    if (home || env_user_home(arena)) {
        engine = xalloc(sizeof *engine);
        engine->home = xstrdup(path_absolute(arena, NULL, home ? home : "~/.consult"));
        engine->slots = slots_new();
        pthread_mutex_init(&engine->mutex, NULL);
    } else {
        error_set(err, ERROR_INTERNAL,
                  "consult has nowhere to keep its state. Set HOME or CONSULT_HOME.");
    }
    arena_free(arena);
    return engine;
}

void engine_free(struct engine *engine)
{
    if (!engine)
        return;
    exporter_free(engine->exporter);
    while (engine->idle_count)
        store_close(engine->idle[--engine->idle_count]);
    pthread_mutex_destroy(&engine->mutex);
    slots_free(engine->slots);
    free(engine->home);
    free(engine);
}

const char *engine_home(const struct engine *engine)
{
    return engine->home;
}

struct store *engine_borrow_store(struct engine *engine, struct error *err)
{
    pthread_mutex_lock(&engine->mutex);
    struct store *store = engine->idle_count ? engine->idle[--engine->idle_count] : NULL;
    pthread_mutex_unlock(&engine->mutex);
    if (store && store_is_current(store))
        return store;
    store_close(store);
    return store_open(engine->home, err);
}

void engine_return_store(struct engine *engine, struct store *store)
{
    pthread_mutex_lock(&engine->mutex);
    bool kept = store && engine->idle_count < COUNT(engine->idle);
    if (kept)
        engine->idle[engine->idle_count++] = store;
    pthread_mutex_unlock(&engine->mutex);
    if (!kept)
        store_close(store);
}

struct slots *engine_slots(struct engine *engine)
{
    return engine->slots;
}

struct exporter *engine_exporter(struct engine *engine, const struct collector *collector)
{
    pthread_mutex_lock(&engine->mutex);
    if (!engine->exporter)
        engine->exporter = exporter_new(collector);
    struct exporter *exporter = engine->exporter;
    pthread_mutex_unlock(&engine->mutex);
    return exporter;
}

void engine_set_observer(struct engine *engine, engine_observer *observe, void *data)
{
    engine->observe = observe;
    engine->observer_data = data;
}

void engine_observe(const struct engine *engine, const json_t *event)
{
    if (engine->observe)
        engine->observe(engine->observer_data, event);
}
