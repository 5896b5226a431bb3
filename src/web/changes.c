#include "web/changes.h"

#include "base/hash.h"
#include "base/str.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/path.h"
#include "store/store.h"

enum {
    LOOK_MS = 250
};

struct watch {
    struct engine *engine;
    struct store *store; /* NULL while it cannot be opened; a version means nothing to another */
    int64_t version;
    uint64_t settings;
};

static bool store_has_changed(struct watch *watch)
{
    struct error ignored; /* a page that reads a broken store is told why */
    struct store *before = watch->store;
    int64_t version = watch->version;
    bool is_same_store = before && store_is_current(before);
    if (!is_same_store) {
        engine_return_store(watch->engine, before);
        watch->store = engine_borrow_store(watch->engine, &ignored);
    }
    if (!watch->store)
        return before != NULL;
    store_data_version(watch->store, &watch->version, &ignored);
    return !is_same_store || watch->version != version;
}

/* Settings, keys and price lists are all small files at the top of the home folder. */
static bool holds_settings(const char *name)
{
    return str_eq(name, ".env") || str_ends(name, ".json") || str_ends(name, ".key");
}

static bool settings_have_changed(struct watch *watch)
{
    struct arena *arena = arena_new();
    const char *home = engine_home(watch->engine);
    uint64_t before = watch->settings;
    watch->settings = HASH_START;
    for (const char **name = file_list(arena, home); *name; name++)
        if (holds_settings(*name))
            watch->settings = hash_text(hash_text(watch->settings, *name),
                                        file_version(arena, path_join(arena, home, *name)));
    arena_free(arena);
    return watch->settings != before;
}

static bool look(struct web_request *request, void *watch, struct buf *out)
{
    (void)request;
    clock_sleep_ms(LOOK_MS);
    bool store = store_has_changed(watch), settings = settings_have_changed(watch);
    if (store || settings) {
        json_t *news = json_pack("{sbsb}", "store", store, "settings", settings);
        web_event_add(out, "changed", news);
        json_decref(news);
    }
    return true;
}

static void release(void *data)
{
    struct watch *watch = data;
    engine_return_store(watch->engine, watch->store);
}

void web_reply_changes(struct web_request *request, struct engine *engine)
{
    struct watch *watch = arena_alloc(request->arena, sizeof *watch);
    watch->engine = engine;
    store_has_changed(watch);
    settings_have_changed(watch);
    web_reply_events(request, look, arena_defer(request->arena, release, watch));
}
