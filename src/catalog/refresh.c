#include "catalog/refresh.h"

#include <string.h>

#include "base/str.h"
#include "catalog/lineage.h"
#include "catalog/price.h"
#include "catalog/price_list.h"
#include "net/url.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/path.h"

#define SAVED_NAME "prices.json"
#define SAVED_LIMIT (16 * MIB)

json_t *refresh_saved(const struct catalog *catalog)
{
    struct arena *arena = catalog->arena;
    struct error ignored;
    const char *path = path_join(arena, catalog->home, SAVED_NAME);
    json_t *saved = js_read(arena, file_read_text(arena, path, SAVED_LIMIT, &ignored));
    bool current = strcmp(js_str_or(saved, "as_of", ""), js_str(catalog->built_in, "as_of")) >= 0;
    return current ? saved : NULL;
}

/* Release dates come first where both are known: grok-4.20 is older than grok-4.7. */
static bool is_newer(const json_t *rows, const char *id, const char *than)
{
    const char *released = js_str(json_object_get(rows, id), "release_date");
    const char *other = js_str(json_object_get(rows, than), "release_date");
    if (released && other && strcmp(released, other))
        return strcmp(released, other) > 0;
    return lineage_compare(id, than) > 0;
}

static const char *newest_of_line(struct arena *arena, const json_t *rows, const char *current)
{
    const char *newest = current, *id;
    json_t *row;
    json_object_foreach ((json_t *)rows, id, row)
        if (!js_at(row, "status") && !strncmp(id, current, strcspn(current, "0123456789")) &&
            lineage_same_line(arena, id, current) && is_newer(rows, id, newest))
            newest = id;
    return newest;
}

static const char *price_text(struct arena *arena, const json_t *row)
{
    if (!js_at(row, "pricing"))
        return "unpriced";
    struct price price = price_from_json(js_at(row, "pricing"));
    return arena_printf(arena, "$%g/$%g", price.input, price.output);
}

struct update {
    struct catalog *catalog;
    json_t *rows, *aliases, *report;
};

/* `key` is the member of the alias's row that holds the route, written without `prefix`. */
static void update_route(struct update *update, const char *alias, const json_t *built_in,
                         const char *key, const char *prefix)
{
    struct arena *arena = update->catalog->arena;
    json_t *patch = json_object_get(update->aliases, alias);
    const char *route = js_str_or(patch, key, js_str(built_in, key));
    if (!route)
        return;
    const char *old = arena_printf(arena, "%s%s", prefix, route);
    const char *id = newest_of_line(arena, update->rows, old);
    const json_t *old_row = json_object_get(js_at(update->catalog->listed, "models"), old);
    const char *was = price_text(arena, old_row ? old_row : built_in);
    const json_t *row = json_object_get(update->rows, id);

    if (strcmp(id, old)) {
        patch = patch ? patch : js_set(update->aliases, alias, json_object());
        js_set_str(patch, key, id + strlen(prefix));
        js_push(js_at(update->report, "moved"),
                json_pack("{ssssss}", "alias", alias, "from", old, "to", id));
    }
    if (row && strcmp(was, price_text(arena, row)))
        js_push(js_at(update->report, "changed"),
                json_pack("{ssssss}", "model_id", id, "was", was, "now", price_text(arena, row)));
    if (!row && !*prefix)
        js_push(js_at(update->report, "missing"), js_text(alias));
}

static json_t *kept(struct catalog *catalog, const char *section)
{
    const json_t *saved = js_at(catalog->listed, section);
    return json_is_object(saved) ? json_deep_copy(saved) : json_object();
}

int refresh_models(struct catalog *catalog, const char *source, json_t *report, struct error *err)
{
    struct arena *arena = catalog->arena;
    source = source ? source : js_str_or(catalog->settings, "price_list_url", "");
    json_t *fresh = price_list_read(catalog, source, err);
    if (!fresh)
        return -1;

    json_t *saved = js_own(arena, json_object());
    const char *today = clock_day(arena, clock_wall_ms());
    const char *built = js_str(catalog->built_in, "as_of");
    js_set_str(saved, "as_of", strcmp(today, built) > 0 ? today : built);
    struct update update = {.catalog = catalog, .report = report};
    update.aliases = js_set(saved, "aliases", kept(catalog, "aliases"));
    update.rows = js_set(saved, "models", kept(catalog, "models"));
    json_object_update(update.rows, fresh);

    js_set_str(report, "source", url_is_valid(source) ? url_display(arena, source) : source);
    js_set_int(report, "models", (int64_t)json_object_size(fresh));
    js_set(report, "changed", json_array());
    js_set(report, "moved", json_array());
    js_set(report, "missing", json_array());
    const char *alias;
    json_t *row;
    json_object_foreach (js_at(catalog->built_in, "models"), alias, row) {
        update_route(&update, alias, row, "model", "");
        update_route(&update, alias, row, "openrouter", "openrouter/");
    }

    const char *text = js_dump(arena, saved);
    if (file_make_folder(catalog->home, err) < 0)
        return -1;
    return file_write(path_join(arena, catalog->home, SAVED_NAME), text, strlen(text), err);
}
