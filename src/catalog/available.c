#include "catalog/available.h"

#include <string.h>

#include "base/str.h"
#include "catalog/advisor.h"
#include "catalog/discover.h"
#include "os/path.h"

enum {
    MOST_CANDIDATES = 1024
};

static void add(struct catalog *catalog, struct candidates *all, const char *name)
{
    struct error ignored;
    struct panellist *who = panellist_resolve_via(catalog, name, VIA_NO_ADVISOR, &ignored);
    if (!who || all->count == MOST_CANDIDATES)
        return;
    for (size_t i = 0; i < all->count; i++)
        if (!strcmp(all->list[i]->id, who->id))
            return;
    size_t place = all->count++;
    for (; place && all->list[place - 1]->strength < who->strength; place--)
        all->list[place] = all->list[place - 1];
    all->list[place] = who;
}

static struct candidates no_candidates(struct catalog *catalog)
{
    return (struct candidates){
        .list = arena_array(catalog->arena, MOST_CANDIDATES, sizeof(struct panellist *))};
}

static struct candidates from_aliases(struct catalog *catalog)
{
    struct candidates all = no_candidates(catalog);
    for (const char **alias = catalog_names(catalog, "models"); *alias; alias++)
        add(catalog, &all, *alias);
    return all;
}

/*
 * Ollama is always asked, and so is a server that the user has pointed to. Usual ports, and servers
 * that were configured with no model, are a last resort.
 */
static bool worth_asking(struct catalog *catalog, const struct provider *provider, bool desperate)
{
    if (!js_at(provider->row, "discover"))
        return desperate && str_eq(provider->wire, "chat") &&
               !json_object_get(js_at(catalog->built_in, "providers"), provider->name);
    bool usual_port = js_at(provider->row, "owned_by") &&
                      str_eq(provider->base_url, js_str(provider->row, "base_url"));
    return desperate || !usual_port;
}

/* Ollama takes a name with no tag to mean :latest, and it reads better without. */
static const char *listed_name(struct arena *arena, const struct provider *provider,
                               const char *model)
{
    size_t length = strlen(model);
    if (discover_is_ollama(provider) && str_ends(model, ":latest"))
        length -= strlen(":latest");
    return arena_printf(arena, "%s/%.*s", provider->name, (int)length, model);
}

static void add_discovered(struct catalog *catalog, struct candidates *all)
{
    struct arena *arena = catalog->arena;
    for (const char **name = catalog_names(catalog, "providers"); *name; name++) {
        const struct provider *provider = provider_find(catalog, *name);
        if (provider->privacy > catalog->max_privacy ||
            !worth_asking(catalog, provider, all->count == 0))
            continue;
        for (const char **model = js_names(arena, discover_models(catalog, provider)); *model;
             model++)
            add(catalog, all, listed_name(arena, provider, *model));
    }
}

/* One that runs on a key adds nothing to that key's own models, so `auto` passes it over. */
static void add_advisors(struct catalog *catalog, struct candidates *all, bool on_keys_too)
{
    if (catalog->max_privacy == PRIVACY_LOCAL)
        return;
    for (const char **name = catalog_names(catalog, "agents"); *name; name++) {
        const struct advisor *advisor = advisor_find(catalog, *name, NULL);
        if (advisor && (on_keys_too || advisor->access != ACCESS_KEY))
            add(catalog, all, advisor_id(catalog, *name));
    }
}

struct candidates available_advisors(struct catalog *catalog)
{
    struct candidates all = no_candidates(catalog);
    add_advisors(catalog, &all, false);
    return all;
}

struct candidates available_all(struct catalog *catalog)
{
    struct candidates all = from_aliases(catalog);
    add_advisors(catalog, &all, true);
    add_discovered(catalog, &all);
    return all;
}

static bool is_taken(const struct candidates *chosen, const struct panellist *who, bool by_family)
{
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->list[i] == who || (by_family && !strcmp(chosen->list[i]->family, who->family)))
            return true;
    return false;
}

static void fill(struct catalog *catalog, struct candidates *chosen, size_t seats,
                 const struct candidates *all, bool by_family)
{
    for (size_t i = 0; i < all->count && chosen->count < seats; i++) {
        const json_t *in_auto =
            js_at(catalog_row(catalog, "models", all->list[i]->name), "in_auto");
        if (!json_is_false(in_auto) && !is_taken(chosen, all->list[i], by_family))
            chosen->list[chosen->count++] = all->list[i];
    }
}

struct candidates available_best(struct catalog *catalog, size_t seats)
{
    struct candidates all = from_aliases(catalog);
    struct candidates chosen = {.list = arena_array(catalog->arena, seats, sizeof *chosen.list)};
    fill(catalog, &chosen, seats, &all, true);
    if (chosen.count == seats)
        return chosen;

    /* Only a seat that is still open is worth a look at CLIs and local servers. */
    chosen.count = 0;
    add_advisors(catalog, &all, false);
    add_discovered(catalog, &all);
    fill(catalog, &chosen, seats, &all, true);
    fill(catalog, &chosen, seats, &all, false);
    return chosen;
}

const char *available_remedy(const struct catalog *catalog)
{
    struct arena *arena = catalog->arena;
    const char *home = path_display(arena, catalog->home);
    const char *barred =
        catalog->max_privacy == PRIVACY_AGGREGATOR
            ? ""
            : arena_printf(arena, "\nOnly panellists within max_privacy_tier (%s) count.",
                           privacy_names[catalog->max_privacy]);
    return arena_printf(
        arena,
        "Any one of these is enough:\n"
        "- Store an API key with `consult keys set PROVIDER`, or set it in the environment or in "
        "%s/.env: OPENROUTER_API_KEY reaches every vendor, and ANTHROPIC_API_KEY, OPENAI_API_KEY, "
        "GEMINI_API_KEY, XAI_API_KEY and DEEPSEEK_API_KEY reach their own.\n"
        "- Sign in to an agent CLI: %s.\n"
        "- Start a local server: Ollama with a model pulled, llama.cpp or vLLM.\n"
        "- Add any compatible server to \"providers\" in %s/config.json.\n"
        "- With no account, run scripts/try in consult's source folder: it sets up a small local "
        "model.%s",
        home, str_join(arena, catalog_names(catalog, "agents"), ", "), home, barred);
}
