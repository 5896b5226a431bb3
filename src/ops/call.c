#include "ops/call.h"

#include "backends/agents/agents.h"
#include "catalog/pi.h"
#include "ops/scope.h"
#include "os/clock.h"
#include "os/env.h"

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

static struct catalog *for_caller(const struct op_call *call, struct catalog *catalog)
{
    if (catalog) {
        catalog->finder = &agents_finder;
        catalog->for_remote = call->caller.is_remote;
    }
    return catalog;
}

const struct roots *op_roots(const struct op_call *call, const struct catalog *catalog)
{
    if (!call->caller.is_agent && !call->caller.is_remote)
        return NULL;
    return roots_load(call->site.arena, js_at(catalog->settings, "trusted_roots"), catalog->home);
}

struct catalog *op_catalog(struct op_call *call, struct error *err)
{
    struct run_site *site = &call->site;
    if (site->catalog)
        return site->catalog;
    struct catalog *catalog = catalog_load(site->arena, engine_home(site->engine), err);
    if (catalog && call->caller.pi && pi_configure(catalog, call->caller.pi, err) < 0)
        return NULL;
    if (catalog && call->caller.is_remote)
        site->reach = op_roots(call, catalog);
    return site->catalog = for_caller(call, catalog);
}

struct catalog *op_built_in_catalog(struct op_call *call)
{
    return for_caller(call, catalog_built_in(call->site.arena, engine_home(call->site.engine)));
}

int op_find_run(struct op_call *call, struct run_record *record, struct error *err)
{
    /* Once found, the id is fixed: "last" may come to mean another run. */
    const char *id = call->run_id ? call->run_id : js_str_or(call->args, "run_id", "");
    if (!op_store(call, err) || run_look_up(call->site.store, call->site.arena,
                                            engine_home(call->site.engine), id, record, err) < 0)
        return -1;
    if (!call->run_id && scope_check_reading(call, record->id, err) < 0)
        return -1;
    call->run_id = record->id;
    return 0;
}

bool op_pause(struct op_call *call)
{
    clock_sleep_ms(PAUSE_MS);
    return atomic_load(call->site.stop) == STOP_NONE;
}

static void send_progress(void *data, size_t done, size_t total, const char *message)
{
    const struct run_site *site = data;
    site->on_event(site->data,
                   json_pack("{sssIsIso}", "event", "run_progress", "done", (json_int_t)done,
                             "total", (json_int_t)total, "message", js_text(message)));
}

const struct library *op_library(struct op_call *call, struct error *err)
{
    struct arena *arena = call->site.arena;
    if (!op_catalog(call, err) || !op_store(call, err))
        return NULL;
    const char *folder = env_cwd(arena);

    struct library *library = arena_alloc(arena, sizeof *library);
    *library = (struct library){
        .arena = arena,
        .catalog = call->site.catalog,
        .store = call->site.store,
        .roots = op_roots(call, call->site.catalog),
        .project = library_project(arena, folder ? folder : "/"),
        .stop = call->site.stop,
        .on_progress = send_progress,
        .data = &call->site,
    };
    return library;
}
