#include "ops/call.h"

#include "backends/agents/agents.h"
#include "catalog/pi.h"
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

static struct catalog *with_finder(struct catalog *catalog)
{
    if (catalog)
        catalog->finder = &agents_finder;
    return catalog;
}

struct catalog *op_catalog(struct op_call *call, struct error *err)
{
    struct run_site *site = &call->site;
    if (site->catalog)
        return site->catalog;
    struct catalog *catalog = catalog_load(site->arena, engine_home(site->engine), err);
    if (catalog && call->caller.pi && pi_configure(catalog, call->caller.pi, err) < 0)
        return NULL;
    return site->catalog = with_finder(catalog);
}

struct catalog *op_built_in_catalog(struct op_call *call)
{
    return with_finder(catalog_built_in(call->site.arena, engine_home(call->site.engine)));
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
