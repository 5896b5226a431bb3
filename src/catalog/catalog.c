#include "catalog/catalog.h"

#include "base/alloc.h"
#include "base/embed.h"
#include "base/str.h"
#include "catalog/config.h"
#include "catalog/dotenv.h"
#include "catalog/refresh.h"
#include "catalog/vault.h"
#include "catalog/workflow.h"
#include "os/env.h"
#include "os/path.h"

#define DEFAULT_RUN_USD 5
#define DEFAULT_DAY_USD 50

/* An alias that is pointed at another model must not keep the old one's price or second route. */
static void forget_replaced_models(json_t *models, const json_t *changes)
{
    static const char *const facts[] = {"pricing", "openrouter", "context_window",
                                        "max_output_tokens", "family"};
    const char *alias;
    json_t *change;
    json_object_foreach ((json_t *)changes, alias, change) {
        json_t *row = json_object_get(models, alias);
        const char *model = js_str(change, "model");
        for (size_t i = 0; model && !str_eq(model, js_str(row, "model")) && i < COUNT(facts); i++)
            json_object_del(row, facts[i]);
    }
}

static int add_user_files(struct catalog *catalog, struct error *err)
{
    for (enum config_file file = 0; file < CONFIG_FILE_COUNT; file++) {
        json_t *layer = config_read(catalog->arena, catalog->home, file, catalog->settings, err);
        if (!layer)
            return -1;
        forget_replaced_models(js_at(catalog->settings, "models"), js_at(layer, "models"));
        workflows_add(catalog, js_at(layer, "workflows"),
                      config_path(catalog->arena, catalog->home, file), NULL);
        js_merge(catalog->settings, layer);
        js_merge(catalog->user, layer);
    }
    return 0;
}

static int read_env_files(struct catalog *catalog, struct error *err)
{
    struct arena *arena = catalog->arena;
    catalog->home_env = dotenv_read(arena, path_join(arena, catalog->home, ".env"), err);
    /* A project's .env is not consult's file, so it is no fault if it cannot be read. */
    struct error ignored;
    catalog->cwd_env = dotenv_read(arena, ".env", &ignored);
    return catalog->home_env ? 0 : -1;
}

struct catalog *catalog_built_in(struct arena *arena, const char *home)
{
    struct catalog *catalog = arena_alloc(arena, sizeof *catalog);
    *catalog = (struct catalog){
        .arena = arena,
        .home = home,
        .built_in = must(js_read(arena, embed_text("catalog.json"))),
        .user = js_own(arena, json_object()),
        .vault = vault_new(arena, home),
        .discovered = js_own(arena, json_object()),
        .workflow_sources = js_own(arena, json_object()),
        .max_privacy = PRIVACY_AGGREGATOR,
    };
    catalog->settings = js_own(arena, json_deep_copy(catalog->built_in));
    js_set(catalog->settings, "stances", json_incref(js_read(arena, embed_text("stances.json"))));
    js_set(catalog->settings, "workflows",
           json_incref(js_read(arena, embed_text("workflows.json"))));
    catalog->listed = refresh_saved(catalog);
    js_merge(js_at(catalog->settings, "models"), js_at(catalog->listed, "aliases"));
    return catalog;
}

struct catalog *catalog_load(struct arena *arena, const char *home, struct error *err)
{
    struct catalog *catalog = catalog_built_in(arena, home);
    if (add_user_files(catalog, err) < 0 || read_env_files(catalog, err) < 0)
        return NULL;
    catalog_limit_privacy(catalog, js_str(catalog->settings, "max_privacy_tier"));
    catalog_limit_privacy(catalog, js_str(catalog->settings, "defaults.max_privacy_tier"));
    return catalog;
}

json_t *catalog_row(const struct catalog *catalog, const char *section, const char *name)
{
    return json_object_get(json_object_get(catalog->settings, section), name);
}

const char **catalog_names(const struct catalog *catalog, const char *section)
{
    return js_names(catalog->arena, json_object_get(catalog->settings, section));
}

static const char *in_file(const json_t *variables, const char *name)
{
    const char *value = json_string_value(json_object_get(variables, name));
    return str_blank(value) ? NULL : value;
}

const char *catalog_variable(const struct catalog *catalog, const char *name)
{
    const char *value = env_get(name) ? env_get(name) : in_file(catalog->home_env, name);
    return value ? str_trim(catalog->arena, value) : NULL;
}

const char *catalog_plain_key(const struct catalog *catalog, const char *name, const char **from)
{
    struct arena *arena = catalog->arena;
    const char *key = catalog_variable(catalog, name);
    const char *place = KEY_FROM_ENVIRONMENT;
    if (key && !env_get(name))
        place = path_display(arena, path_join(arena, catalog->home, ".env"));
    if (!key && in_file(catalog->cwd_env, name)) {
        key = str_trim(arena, in_file(catalog->cwd_env, name));
        place = "./.env";
    }
    if (key && from)
        *from = place;
    return key;
}

const char *catalog_key(const struct catalog *catalog, const char *name)
{
    const char *key = catalog_plain_key(catalog, name, NULL);
    return key ? key : vault_key(catalog->vault, name, NULL);
}

void catalog_limit_privacy(struct catalog *catalog, const char *tier)
{
    int level = str_index(privacy_names, tier);
    if (level >= 0 && level < (int)catalog->max_privacy)
        catalog->max_privacy = (enum privacy)level;
}

int catalog_caps(const struct catalog *catalog, const json_t *asked, struct caps *caps,
                 struct error *err)
{
    double day = js_num(catalog->settings, "defaults.max_day_usd", DEFAULT_DAY_USD);
    double ceiling = js_num(catalog->settings, "defaults.max_run_usd", -1);
    const char *variable = catalog_variable(catalog, "CONSULT_MAX_RUN_USD");
    if (variable && (!str_to_number(variable, &ceiling) || ceiling < 0))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "CONSULT_MAX_RUN_USD is \"%.40s\". Set it to a number of dollars, such as "
                         "2.50.",
                         variable);

    double run = asked ? json_number_value(asked) : ceiling >= 0 ? ceiling : DEFAULT_RUN_USD;
    caps->at_ceiling = ceiling >= 0 && run >= ceiling;
    caps->run = money_from_usd(caps->at_ceiling ? ceiling : run);
    caps->day = money_from_usd(day);
    return 0;
}
