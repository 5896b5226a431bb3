#include "ops/call.h"

#include "os/clock.h"

enum {
    PAUSE_MS = 25
};

static void return_store(void *data)
{
    struct run_site *site = data;
    engine_return_store(site->engine, site->store);
}

struct store *op_store(struct op_call *call, struct error *err)
{
    struct run_site *site = &call->site;
    if (!site->store && (site->store = engine_borrow_store(site->engine, err)))
        arena_defer(site->arena, return_store, site);
    return site->store;
}

struct catalog *op_catalog(struct op_call *call, struct error *err)
{
    struct run_site *site = &call->site;
    if (!site->catalog)
        site->catalog = catalog_load(site->arena, engine_home(site->engine), err);
    return site->catalog;
}

int op_find_run(struct op_call *call, struct run_record *record, struct error *err)
{
    /* Once found, the id is fixed: "last" may come to mean another run. */
    const char *id = call->run_id ? call->run_id : js_str_or(call->args, "run_id", "");
    if (!op_store(call, err) || run_look_up(call->site.store, call->site.arena,
                                            engine_home(call->site.engine), id, record, err) < 0)
        return -1;
    call->run_id = record->id;
    return 0;
}

bool op_pause(struct op_call *call)
{
    clock_sleep_ms(PAUSE_MS);
    return atomic_load(call->site.stop) == STOP_NONE;
}
