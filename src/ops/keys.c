#include "ops/keys.h"

#include <string.h>

#include "backends/api/key_check.h"
#include "base/str.h"
#include "catalog/key_text.h"
#include "catalog/secrets.h"
#include "catalog/vault.h"
#include "ops/running.h"
#include "ops/table.h"
#include "os/path.h"

enum {
    SHORTEST_LIKELY_KEY = 20
};

/* What the `provider` argument names. */
struct target {
    struct catalog *catalog;
    const struct provider *provider; /* NULL for a stored key whose provider is gone */
    const char **variables;          /* NULL-ended, and never empty */
};

/* People know a vendor by its agent CLI, or by a model or a family of them. NULL for any other. */
static const char *vendor_meant(struct catalog *catalog, const char *typed)
{
    const char *vendor = js_str(catalog_row(catalog, "agents", typed), "vendor");
    for (const char **name = catalog_names(catalog, "models"); !vendor && *name; name++) {
        const json_t *row = catalog_row(catalog, "models", *name);
        const char *id = js_str(row, "model");
        if (id && (str_eq(*name, typed) || str_eq(js_str(row, "family"), typed)))
            vendor = arena_strndup(catalog->arena, id, strcspn(id, "/"));
    }
    return vendor && provider_find(catalog, vendor) ? vendor : NULL;
}

static int unknown_provider(struct catalog *catalog, const char *typed, struct error *err)
{
    struct arena *arena = catalog->arena;
    if (provider_find(catalog, typed))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s takes no key. To give it one, name a variable with `consult settings "
                         "providers.%s.api_key_env NAME`.",
                         typed, typed);
    const char *vendor = vendor_meant(catalog, typed);
    if (vendor)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is not a provider. Its key is that of %s, so name that instead.",
                         typed, vendor);
    if (strlen(typed) >= SHORTEST_LIKELY_KEY && strpbrk(typed, "0123456789"))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "That is no provider's name. If it is a key, it may now be in your "
                         "shell's history: rotate it, then run `consult keys set PROVIDER`.");
    return fail_with(err, ERROR_INVALID_INPUT,
                     "There is no provider or key variable of that name.%s `consult keys` lists "
                     "them.",
                     str_suggest(arena, typed, catalog_names(catalog, "providers")));
}

static int find_target(struct op_call *call, struct target *target, struct error *err)
{
    struct catalog *catalog = op_catalog(call, err);
    if (!catalog)
        return -1;
    const char *typed = js_str_or(call->args, "provider", "");
    const struct provider *provider = provider_find(catalog, typed);
    if (provider && provider->key_name) {
        *target = (struct target){catalog, provider, provider->key_names};
        return 0;
    }
    *target = (struct target){catalog, provider_of_variable(catalog, typed),
                              js_names(catalog->arena, js_at(call->args, "provider"))};
    return target->provider || vault_has(catalog->vault, typed)
               ? 0
               : unknown_provider(catalog, typed, err);
}

static const char *stored_variable(struct vault *vault, const char *const *variables)
{
    while (*variables && !vault_has(vault, *variables))
        variables++;
    return *variables;
}

/* A stored key that cannot be read is reported even while another hides it. */
static json_t *describe(struct vault *vault, const struct provider *provider, const char *variable)
{
    const char *stored = provider ? stored_variable(vault, provider->key_names) : variable;
    const char *problem = NULL;
    bool opens = stored && vault_key(vault, stored, &problem);
    json_t *row = json_object();
    js_set_str(row, "provider", provider ? provider->name : NULL);
    js_set_str(row, "variable", variable);
    js_set_str(row, "source", provider ? provider->key_from : opens ? KEY_FROM_VAULT : NULL);
    js_set_bool(row, "stored", stored != NULL);
    js_set_str(row, "problem", problem);
    return row;
}

static void describe_master(struct vault *vault, json_t *result)
{
    json_t *master = js_set(result, "master_key", json_object());
    js_set_str(master, "place", vault_place(vault));
    js_set_str(master, "problem", vault_check(vault));
}

static void describe_all(struct catalog *catalog, json_t *rows)
{
    for (const char **name = catalog_names(catalog, "providers"); *name; name++) {
        const struct provider *provider = provider_find(catalog, *name);
        if (provider->key_name)
            js_push(rows, describe(catalog->vault, provider, provider->key_name));
    }
    for (const char **name = vault_names(catalog->vault); *name; name++)
        if (!provider_of_variable(catalog, *name))
            js_push(rows, describe(catalog->vault, NULL, *name));
}

int keys_list(struct op_call *call, json_t *result, struct error *err)
{
    struct target one = {0};
    struct catalog *catalog = op_catalog(call, err);
    if (!catalog || (js_at(call->args, "provider") && find_target(call, &one, err) < 0))
        return -1;
    json_t *rows = js_set(result, "keys", json_array());
    if (one.variables)
        js_push(rows, describe(catalog->vault, one.provider,
                               one.provider ? one.provider->key_name : *one.variables));
    else
        describe_all(catalog, rows);
    describe_master(catalog->vault, result);
    return 0;
}

/* Why the key just stored under `variable` will not be the one that is used, or NULL. */
static const char *hidden_by(const struct target *target, const char *variable)
{
    const struct provider *provider = target->provider;
    struct catalog *catalog = target->catalog;
    if (provider && provider->key && !str_eq(provider->key_from, KEY_FROM_VAULT))
        return arena_printf(catalog->arena, "%s is also set in %s, which comes first.",
                            provider->key_name, provider_key_place(provider));
    const char *first = provider ? stored_variable(catalog->vault, provider->key_names) : variable;
    return str_eq(first, variable)
               ? NULL
               : arena_printf(catalog->arena,
                              "The stored %s comes first. Remove it to use this one.", first);
}

int keys_set(struct op_call *call, json_t *result, struct error *err)
{
    struct target target;
    if (find_target(call, &target, err) < 0)
        return -1;
    struct vault *vault = target.catalog->vault;
    const char *key =
        key_text_read(call->site.arena, target.variables, js_str_or(call->args, "key", ""), err);
    const char *variable = stored_variable(vault, target.variables);
    bool replaces = variable != NULL;
    variable = replaces ? variable : *target.variables;
    if (!key || vault_store(vault, variable, key, err) < 0)
        return -1;
    js_set_str(result, "provider", target.provider ? target.provider->name : NULL);
    js_set_str(result, "variable", variable);
    js_set_bool(result, "replaced", replaces);
    js_set_str(result, "note", hidden_by(&target, variable));
    describe_master(vault, result);
    return 0;
}

int keys_remove(struct op_call *call, json_t *result, struct error *err)
{
    struct target target;
    if (find_target(call, &target, err) < 0)
        return -1;
    struct vault *vault = target.catalog->vault;
    json_t *removed = js_set(result, "removed", json_array());
    for (const char **name = target.variables; *name; name++)
        if (vault_has(vault, *name))
            js_push(removed, js_text(*name));
    if ((json_array_size(removed) || vault_damage(vault)) &&
        vault_remove(vault, target.variables, err) < 0)
        return -1;
    const struct provider *provider = target.provider;
    bool remains = provider && provider->key && !str_eq(provider->key_from, KEY_FROM_VAULT);
    js_set_str(result, "note",
               remains ? arena_printf(call->site.arena, "%s is still set in %s.",
                                      provider->key_name, provider_key_place(provider))
                       : NULL);
    return 0;
}

/* A run like any other, so that the caps hold and the ledger shows it. */
static int try_a_model(struct op_call *call, const struct provider *provider, struct error *err)
{
    struct arena *arena = call->site.arena;
    json_t *run = js_own(arena, json_object());
    call->op = &op_ping;
    call->args = js_own(arena, json_pack("{sbss}", "ping", true, "provider", provider->name));
    if (running_begin(call, run, err) < 0)
        return -1;
    const char *fault = js_at(run, "replies.0") ? js_str(run, "replies.0.error")
                                                : js_str_or(run, "partial_reason", "");
    return fault ? fail_with(err, ERROR_UPSTREAM, "%s", fault) : 0;
}

static int try_key(struct op_call *call, const struct provider *provider, struct error *err)
{
    struct arena *arena = call->site.arena;
    const char *lack = provider_lack(arena, provider);
    if (lack || !provider->key)
        return fail_with(err, ERROR_INVALID_INPUT, "%s",
                         lack ? lack : provider_key_advice(arena, provider));
    enum key_verdict verdict = key_check(arena, provider, call->site.stop, err);
    if (verdict == KEY_UNTRIED)
        return try_a_model(call, provider, err);
    return verdict == KEY_ACCEPTED ? 0 : -1;
}

int keys_test(struct op_call *call, json_t *result, struct error *err)
{
    struct target target;
    if (find_target(call, &target, err) < 0)
        return -1;
    const struct provider *provider = target.provider;
    if (!provider)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "No provider uses %s. Name it as a provider's api_key_env, or remove it.",
                         *target.variables);
    struct arena *arena = call->site.arena;
    struct secrets secrets = secrets_collect(target.catalog);
    struct error fault;
    bool works = try_key(call, provider, &fault) == 0;
    js_set_bool(result, "works", works);
    js_set_str(result, "message",
               works ? arena_printf(arena, "%s accepted the key in %s, from %s.", provider->name,
                                    provider->key_name, provider_key_place(provider))
                     : secrets_scrub(&secrets, arena, fault.message));
    return 0;
}

/* These two must work while the settings are broken. */
static struct vault *own_vault(struct op_call *call)
{
    return vault_new(call->site.arena, engine_home(call->site.engine));
}

int keys_move_master(struct op_call *call, json_t *result, struct error *err)
{
    struct vault *vault = own_vault(call);
    if (vault_move_master(vault, js_str(call->args, "place"), err) < 0)
        return -1;
    describe_master(vault, result);
    return 0;
}

int keys_reset(struct op_call *call, json_t *result, struct error *err)
{
    const char *aside = vault_set_aside(own_vault(call), err);
    if (!aside)
        return -1;
    js_set_str(result, "set_aside", path_display(call->site.arena, aside));
    return 0;
}
