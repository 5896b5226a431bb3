#include "catalog/panel.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "catalog/advisor.h"
#include "catalog/available.h"
#include "catalog/brief.h"
#include "catalog/slug.h"
#include "catalog/vault.h"

enum {
    AUTO_SEATS = 3
};

/* Far enough apart that a lone model has something to disagree with itself about. */
static const char *const lone_stances[AUTO_SEATS] = {"staff_engineer", "contrarian", "future_self"};

/* Takes `:N` off a name, unless the whole of it names a model. */
static long split_copies(struct catalog *catalog, const char **name)
{
    const char *colon = strrchr(*name, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")] ||
        panellist_is_listed(catalog, *name))
        return 1;
    *name = arena_strndup(catalog->arena, *name, (size_t)(colon - *name));
    return strtol(colon + 1, NULL, 10);
}

static int seat_copies(struct catalog *catalog, struct panel *panel, const struct panellist *who,
                       long copies, struct error *err)
{
    if (copies < 1 || copies > (long)(PANEL_LIMIT - panel->count))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "A panel has 1 to %d members, and %s takes it outside that. Change the "
                         "number of models or of copies.",
                         PANEL_LIMIT, who->name);
    while (copies--) {
        struct panellist *copy = arena_alloc(catalog->arena, sizeof *copy);
        *copy = *who;
        panel->members[panel->count++] = copy;
    }
    return 0;
}

static void leave_out(struct panel *panel, const char *name, const char *reason)
{
    json_t *note = js_push(panel->left_out, json_object());
    js_set_str(note, "name", name);
    js_set_str(note, "reason", reason);
}

/* Seats a name or {model, stance, slug}. A tier's member that has no route is only noted. */
static int seat_entry(struct catalog *catalog, struct panel *panel, const json_t *entry,
                      const json_t *tier, struct error *err)
{
    const char *name =
        str_trim(catalog->arena, js_str_or(entry, "model", js_str_or(entry, "", "")));
    long copies = split_copies(catalog, &name);
    enum via via = str_eq(js_str(tier, "prefer"), "openrouter") ? VIA_OPENROUTER_FIRST : VIA_ANY;
    struct panellist *who = panellist_resolve_via(catalog, name, via, err);
    /* An alias that the user has deleted is no slip, though it is now unknown. */
    bool is_slip = !who && err->kind == ERROR_UNKNOWN_MODEL &&
                   !json_object_get(js_at(catalog->built_in, "models"), name);
    if (!who && tier && !is_slip) {
        leave_out(panel, name, err->message);
        return 0;
    }
    if (!who)
        return -1;
    who->stance = js_str(entry, "stance");
    who->slug = js_str(entry, "slug");
    return seat_copies(catalog, panel, who, copies, err);
}

/* A panel chosen without them is not the one that the user set up, so it must say so. */
static void leave_out_shut_providers(struct catalog *catalog, struct panel *panel)
{
    const char *damage = vault_damage(catalog->vault);
    if (damage) {
        leave_out(panel, "every stored key", damage);
        return;
    }
    for (const char **name = catalog_names(catalog, "providers"); *name; name++) {
        const struct provider *provider = provider_find(catalog, *name);
        if (provider->key_problem && provider->privacy <= catalog->max_privacy)
            leave_out(panel, *name, provider->key_problem);
    }
}

static int seat_auto(struct catalog *catalog, struct panel *panel, struct error *err)
{
    struct candidates best = available_best(catalog, AUTO_SEATS);
    leave_out_shut_providers(catalog, panel);
    if (!best.count && js_at(panel->left_out, "0"))
        return fail_with(err, ERROR_INVALID_INPUT, "No panellist can be asked. %s",
                         js_str(panel->left_out, "0.reason"));
    if (!best.count)
        return fail_with(err, ERROR_INVALID_INPUT, "There is no panellist to ask yet. %s",
                         available_remedy(catalog));
    for (size_t i = 0; i < best.count; i++) {
        best.list[i]->slug = NULL;
        if (seat_copies(catalog, panel, best.list[i], best.count == 1 ? AUTO_SEATS : 1, err) < 0)
            return -1;
    }
    for (size_t i = 0; best.count == 1 && i < AUTO_SEATS; i++)
        if (catalog_row(catalog, "stances", lone_stances[i]))
            panel->members[i]->stance = lone_stances[i];
    return 0;
}

static int seat_tier(struct catalog *catalog, struct panel *panel, const char *name,
                     struct error *err)
{
    struct arena *arena = catalog->arena;
    const json_t *tier = catalog_row(catalog, "tiers", name);
    if (!tier)
        return seat_auto(catalog, panel, err);
    js_each (entry, json_is_array(tier) ? tier : js_at(tier, "members"))
        if (seat_entry(catalog, panel, entry, tier, err) < 0)
            return -1;
    if (panel->count)
        return 0;
    struct buf reasons = {0};
    js_each (note, panel->left_out)
        buf_printf(&reasons, "- %s\n", js_str(note, "reason"));
    return fail_with(err, ERROR_INVALID_INPUT,
                     "No member of the tier %s can be asked.\n%sThe tier auto uses whatever you "
                     "have. %s",
                     name, buf_finish(&reasons, arena), available_remedy(catalog));
}

static bool was_left_out(const struct panel *panel, const char *name)
{
    js_each (note, panel->left_out)
        if (str_eq(js_str(note, "name"), name))
            return true;
    return false;
}

static int assign_role(struct arena *arena, struct panel *panel, const char *name,
                       const char *stance, struct error *err)
{
    const char *seated[PANEL_LIMIT + 1] = {0};
    bool found = was_left_out(panel, name);
    for (size_t i = 0; i < panel->count; i++) {
        struct panellist *who = panel->members[i];
        seated[i] = who->slug;
        if (str_eq(name, who->name) || str_eq(name, who->slug) || str_eq(name, who->id)) {
            who->stance = stance;
            found = true;
        }
    }
    if (found)
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "roles names \"%.80s\", who is not on this panel (%s).%s Add it to models, or "
                     "leave it out of roles.",
                     name, str_join(arena, seated, ", "), str_suggest(arena, name, seated));
}

static int assign_stances(struct catalog *catalog, struct panel *panel, const json_t *args,
                          struct error *err)
{
    const char *name;
    json_t *stance;
    json_object_foreach (js_at(args, "roles"), name, stance)
        if (assign_role(catalog->arena, panel, name, json_string_value(stance), err) < 0)
            return -1;

    for (size_t i = 0; i < panel->count; i++) {
        struct panellist *who = panel->members[i];
        if (str_blank(who->stance))
            who->stance = js_str(args, "stance");
        if (!who->stance)
            continue;
        who->brief = brief_stance(catalog, who->stance, err);
        if (!who->brief)
            return -1;
    }
    return 0;
}

static int check_tier(struct catalog *catalog, const char *name, struct error *err)
{
    const char **names = panel_tier_names(catalog);
    if (str_index(names, name) >= 0)
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT, "There is no tier called \"%s\".%s Use one of %s.",
                     str_excerpt(catalog->arena, name, 60),
                     str_suggest(catalog->arena, name, names),
                     str_join(catalog->arena, names, ", "));
}

struct panel *panel_seat(struct catalog *catalog, const json_t *args, struct error *err)
{
    struct panel *panel = arena_alloc(catalog->arena, sizeof *panel);
    panel->left_out = js_own(catalog->arena, json_array());

    js_each (entry, js_at(args, "models"))
        if (seat_entry(catalog, panel, entry, NULL, err) < 0)
            return NULL;
    const char *tier =
        js_str_or(args, "tier", js_str_or(catalog->settings, "defaults.tier", "auto"));
    if ((js_at(args, "tier") || !panel->count) && check_tier(catalog, tier, err) < 0)
        return NULL;
    if (!panel->count && seat_tier(catalog, panel, tier, err) < 0)
        return NULL;

    if (slugs_assign(catalog->arena, panel, err) < 0 ||
        assign_stances(catalog, panel, args, err) < 0)
        return NULL;
    if (js_true(args, "blinded"))
        slugs_blind(catalog->arena, panel);
    return panel;
}

static int fail_with_reasons(struct arena *arena, const struct panel *panel, struct error *err)
{
    struct buf reasons = {0};
    js_each (note, panel->left_out) {
        buf_separate(&reasons, "\n");
        buf_puts(&reasons, js_str(note, "reason"));
    }
    return fail_with(err, err->kind, "%s", buf_finish(&reasons, arena));
}

struct panel *panel_seat_agents(struct catalog *catalog, const json_t *names, struct error *err)
{
    struct arena *arena = catalog->arena;
    json_t *entries = js_own(arena, json_array());
    js_each (name, names) {
        const char *id = advisor_id(catalog, js_str_or(name, "model", js_str_or(name, "", "")));
        json_t *entry = js_push(entries, json_is_object(name) ? json_copy(name) : json_object());
        js_set_str(entry, "model", id);
    }
    struct candidates usual = names ? (struct candidates){0} : available_advisors(catalog);
    for (size_t i = 0; i < usual.count; i++)
        js_push(entries, js_text(usual.list[i]->name));
    if (!json_array_size(entries))
        return panel_seat(catalog, js_own(arena, json_pack("{ss}", "tier", "auto")), err);

    struct panel *panel = arena_alloc(arena, sizeof *panel);
    panel->left_out = js_own(arena, json_array());
    js_each (entry, entries)
        if (seat_entry(catalog, panel, entry, entries, err) < 0)
            return NULL;
    if (!panel->count && fail_with_reasons(arena, panel, err) < 0)
        return NULL;
    return slugs_assign(arena, panel, err) < 0 || assign_stances(catalog, panel, NULL, err) < 0
               ? NULL
               : panel;
}

json_t *panel_to_json(const struct panel *panel)
{
    json_t *members = json_array();
    for (size_t i = 0; i < panel->count; i++)
        js_push(members, panellist_to_json(panel->members[i]));
    return members;
}

struct panel *panel_from_json(struct arena *arena, const json_t *members)
{
    struct panel *panel = arena_alloc(arena, sizeof *panel);
    js_each (member, members)
        if (panel->count < PANEL_LIMIT)
            panel->members[panel->count++] = panellist_from_json(arena, member);
    return panel;
}

const char **panel_tier_names(const struct catalog *catalog)
{
    json_t *names = js_own(catalog->arena, json_pack("{sb}", "auto", true));
    json_object_update(names, js_at(catalog->settings, "tiers"));
    return js_names(catalog->arena, names);
}
