#include "catalog/roles.h"

#include <string.h>

#include "base/str.h"
#include "catalog/slug.h"

/* A model in a role has no stance, and goes by its own name even when the panel is blinded. */
static struct panellist *out_of_seat(struct arena *arena, const struct panellist *member)
{
    struct panellist *who = arena_alloc(arena, sizeof *who);
    *who = *member;
    who->slug = slug_of(arena, who->name);
    who->stance = who->brief = NULL;
    return who;
}

static bool has_model(const struct panel *list, const char *id)
{
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->members[i]->id, id))
            return true;
    return false;
}

static void add_once(struct arena *arena, struct panel *list, const struct panellist *who)
{
    if (list->count < PANEL_LIMIT && !has_model(list, who->id))
        list->members[list->count++] = out_of_seat(arena, who);
}

static void add_by_strength(struct arena *arena, struct panel *list, const struct panel *panel)
{
    for (;;) {
        const struct panellist *best = NULL;
        for (size_t i = 0; i < panel->count; i++) {
            const struct panellist *who = panel->members[i];
            if (!has_model(list, who->id) && (!best || who->strength > best->strength))
                best = who;
        }
        if (!best)
            return;
        add_once(arena, list, best);
    }
}

static struct panellist *resolve_role(struct catalog *catalog, const char *role, const char *name,
                                      struct error *err)
{
    struct panellist *who = panellist_resolve(catalog, name, err);
    if (!who)
        error_prefix(err, "The %s cannot be used. ", role);
    return who;
}

struct panel *roles_synthesisers(struct catalog *catalog, const struct panel *panel,
                                 const char *named, bool *chosen, struct error *err)
{
    struct arena *arena = catalog->arena;
    struct panel *list = arena_alloc(arena, sizeof *list);
    const char **fallbacks =
        js_names(arena, js_at(catalog->settings, "defaults.synthesiser_fallbacks"));
    named = named ? named : js_str(catalog->settings, "defaults.synthesiser");
    *chosen = named || *fallbacks;
    if (named) {
        const struct panellist *who = resolve_role(catalog, "synthesiser", named, err);
        if (!who)
            return NULL;
        add_once(arena, list, who);
    } else {
        add_by_strength(arena, list, panel);
        list->count = *fallbacks ? MIN(list->count, 1) : list->count;
    }

    /* A fallback that has no route today, or is barred by privacy, is simply not fallen back on. */
    for (; *fallbacks; fallbacks++) {
        const struct panellist *who =
            resolve_role(catalog, "fallback synthesiser", *fallbacks, err);
        if (who)
            add_once(arena, list, who);
        else if (err->kind == ERROR_UNKNOWN_MODEL)
            return NULL;
    }
    return list;
}

static money typical_cost(const struct panellist *who)
{
    return price_worst(&who->price, 2000, 400);
}

static struct panellist *cheapest_beside(struct catalog *catalog, const struct panellist *member)
{
    const struct panellist *cheapest = member;
    enum via via = str_eq(member->provider, "openrouter") ? VIA_OPENROUTER_FIRST : VIA_NO_ADVISOR;
    for (const char **alias = catalog_names(catalog, "models"); *alias; alias++) {
        const json_t *row = catalog_row(catalog, "models", *alias);
        bool may_be_beside = str_starts(js_str(row, "model"), member->provider) ||
                             (js_at(row, "openrouter") && str_eq(member->provider, "openrouter"));
        struct error ignored;
        const struct panellist *who =
            may_be_beside ? panellist_resolve_via(catalog, *alias, via, &ignored) : NULL;
        if (who && !strcmp(who->provider, member->provider) && who->privacy <= member->privacy &&
            typical_cost(who) < typical_cost(cheapest))
            cheapest = who;
    }
    return out_of_seat(catalog->arena, cheapest);
}

/* Looking through the catalogue once for each provider, not each member, keeps large panels quick.
 */
static struct panellist *chosen_earlier(struct arena *arena, const struct panel *panel,
                                        const struct panel *extractors)
{
    const struct panellist *member = panel->members[extractors->count];
    for (size_t i = 0; i < extractors->count; i++) {
        const struct panellist *other = panel->members[i];
        if (strcmp(other->provider, member->provider) || other->privacy != member->privacy)
            continue;
        bool cheaper = typical_cost(extractors->members[i]) < typical_cost(member);
        return cheaper ? extractors->members[i] : out_of_seat(arena, member);
    }
    return NULL;
}

struct panel *roles_extractors(struct catalog *catalog, const struct panel *panel,
                               struct error *err)
{
    const char *named = js_str(catalog->settings, "defaults.capsule_extractor");
    struct panellist *set = named ? resolve_role(catalog, "capsule extractor", named, err) : NULL;
    if (named && !set)
        return NULL;

    struct panel *extractors = arena_alloc(catalog->arena, sizeof *extractors);
    for (size_t i = 0; i < panel->count; i++) {
        struct panellist *who = set ? set : chosen_earlier(catalog->arena, panel, extractors);
        extractors->members[i] = who ? who : cheapest_beside(catalog, panel->members[i]);
        extractors->count++;
    }
    return extractors;
}
