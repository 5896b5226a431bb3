#include "catalog/price_list.h"

#include <string.h>

#include "base/str.h"
#include "net/fetch.h"
#include "net/url.h"
#include "os/file.h"

#define LIST_LIMIT (16 * MIB)

enum {
    PATIENCE_MS = 60000,
    MOST_PAGES = 20
};

/* Where one format keeps what a row needs. */
struct layout {
    const char *rates[4]; /* in the order of `rate_names` */
    double to_per_million;
    const char *window, *max_output, *inputs;
};

static const char *const rate_names[] = {"input_usd_per_mtok", "output_usd_per_mtok",
                                         "cached_input_usd_per_mtok", "cache_write_usd_per_mtok"};

static const struct layout models_dev = {
    {"cost.input", "cost.output", "cost.cache_read", "cost.cache_write"},
    1,
    "limit.context",
    "limit.output",
    "modalities.input",
};

static const struct layout openrouter = {
    {"pricing.prompt", "pricing.completion", "pricing.input_cache_read",
     "pricing.input_cache_write"},
    1e6,
    "context_length",
    "top_provider.max_completion_tokens",
    "architecture.input_modalities",
};

static void copy_count(json_t *row, const char *key, const json_t *entry, const char *path)
{
    if (js_int(entry, path, 0) > 0)
        js_set_int(row, key, js_int(entry, path, 0));
}

static void copy_vision(json_t *row, const json_t *inputs)
{
    bool sees = false;
    js_each (input, inputs)
        sees = sees || str_eq(json_string_value(input), "image");
    if (json_array_size(inputs))
        js_set_bool(row, "vision", sees);
}

/* NULL for an entry with no fixed price: a router's is negative. */
static json_t *add_row(json_t *rows, const char *id, const json_t *entry,
                       const struct layout *layout, double factor)
{
    json_t *pricing = json_object();
    for (size_t i = 0; i < COUNT(rate_names); i++) {
        double rate = js_num(entry, layout->rates[i], -1);
        str_to_number(js_str(entry, layout->rates[i]), &rate);
        if (rate >= 0)
            js_set_num(pricing, rate_names[i], rate * layout->to_per_million * factor);
    }
    if (!js_at(pricing, rate_names[0]) || !js_at(pricing, rate_names[1])) {
        json_decref(pricing);
        return NULL;
    }
    json_t *row = js_set(rows, id, json_pack("{so}", "pricing", pricing));
    copy_count(row, "context_window", entry, layout->window);
    copy_count(row, "max_output_tokens", entry, layout->max_output);
    copy_vision(row, js_at(entry, layout->inputs));
    return row;
}

static void read_models_dev(struct catalog *catalog, const json_t *list, json_t *rows)
{
    const char *provider, *model;
    json_t *settings, *entry;
    json_object_foreach (js_at(catalog->built_in, "providers"), provider, settings) {
        if (str_eq(js_str(settings, "privacy_tier"), "local"))
            continue;
        const json_t *listed =
            json_object_get(list, js_str_or(settings, "price_list_id", provider));
        json_object_foreach (js_at(listed, "models"), model, entry) {
            /* The list may give an off-peak price, and the cap needs the peak. */
            json_t *row = add_row(rows, arena_printf(catalog->arena, "%s/%s", provider, model),
                                  entry, &models_dev, js_num(settings, "listed_price_factor", 1));
            js_copy(row, entry, "reasoning");
            js_copy(row, entry, "release_date");
            js_copy(row, entry, "status");
        }
    }
}

static void read_openrouter(struct arena *arena, const json_t *list, json_t *rows)
{
    js_each (entry, js_at(list, "data")) {
        if (!js_str(entry, "id"))
            continue;
        json_t *row = add_row(rows, arena_printf(arena, "openrouter/%s", js_str(entry, "id")),
                              entry, &openrouter, 1);
        if (str_index(js_names(arena, js_at(entry, "supported_parameters")), "reasoning") >= 0)
            js_set_bool(row, "reasoning", true);
    }
}

static json_t *load(struct arena *arena, const char *source, struct error *err)
{
    if (url_is_valid(source))
        return fetch_json(arena, &(struct fetch){.url = source, .timeout_ms = PATIENCE_MS}, err);
    const char *text = file_read_text(arena, source, LIST_LIMIT, err);
    json_t *list = text ? js_own(arena, js_parse(text, strlen(text), err)) : NULL;
    if (text && !list)
        error_set(err, ERROR_INVALID_INPUT, "%s, %s. Download it again.", source, err->message);
    return list;
}

/* The next page's URL, which may be given as a path, if it is on the same server. */
static const char *next_page(struct arena *arena, const char *source, const json_t *list)
{
    const char *next = js_str(list, "links.next");
    if (!next || !url_is_valid(source))
        return NULL;
    const char *host = strstr(source, "://") + strlen("://");
    const char *origin =
        arena_printf(arena, "%.*s/", (int)(host - source + strcspn(host, "/?")), source);
    if (*next == '/')
        return arena_printf(arena, "%s%s", origin, next + 1);
    return str_starts(next, origin) ? next : NULL;
}

json_t *price_list_read(struct catalog *catalog, const char *source, struct error *err)
{
    struct arena *arena = catalog->arena;
    json_t *rows = js_own(arena, json_object());
    const char *page = source;
    for (int count = 0; page && count < MOST_PAGES; count++) {
        const json_t *list = load(arena, page, err);
        if (!list)
            return NULL;
        read_models_dev(catalog, list, rows);
        read_openrouter(arena, list, rows);
        page = next_page(arena, page, list);
    }
    if (json_object_size(rows))
        return rows;
    return fail_null(err, ERROR_INVALID_INPUT,
                     "%s holds no prices that consult can read, so nothing was changed. Use a list "
                     "in the format of models.dev or of OpenRouter.",
                     url_is_valid(source) ? url_display(arena, source) : source);
}
