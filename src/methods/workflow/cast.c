#include "methods/workflow/cast.h"

#include "base/str.h"
#include "catalog/pi.h"
#include "catalog/slug.h"
#include "catalog/workflow.h"

static const char *const seat_names[] = {"auto-1", "auto-2", "auto-3", NULL};

struct casting {
    struct catalog *catalog;
    const char *workflow;
    const struct panel *seats; /* the tier auto, once it is needed */
};

/* With fewer models than seats, the first sit twice. In Pi the seats are Pi's own models. */
static struct panellist *take_seat(struct casting *casting, size_t seat, struct error *err)
{
    struct catalog *catalog = casting->catalog;
    const json_t *of_pi = catalog->pi ? js_at(catalog->pi->facts, "seats") : NULL;
    if (json_array_size(of_pi))
        return pi_panellist(catalog, seat_names[seat],
                            js_str_or(json_array_get(of_pi, seat % json_array_size(of_pi)), "", ""),
                            err);
    if (!casting->seats)
        casting->seats =
            panel_seat(catalog, js_own(catalog->arena, json_pack("{ss}", "tier", "auto")), err);
    if (!casting->seats)
        return NULL;
    struct panellist *who = arena_alloc(catalog->arena, sizeof *who);
    *who = *casting->seats->members[seat % casting->seats->count];
    who->stance = who->brief = NULL; /* the workflow gives each its own instructions */
    return who;
}

static struct panellist *find(struct casting *casting, const char *alias, struct error *err)
{
    struct catalog *catalog = casting->catalog;
    bool is_pis = pi_owns_workflow(catalog, casting->workflow);
    int seat = str_index(seat_names, alias);
    const char *id = json_string_value(json_object_get(catalog->pi_aliases, alias));
    if (id && (is_pis || seat >= 0))
        return pi_panellist(catalog, alias, id, err);
    if (seat >= 0 && !catalog_row(catalog, "models", alias))
        return take_seat(casting, (size_t)seat, err);
    if (seat >= 0 || !is_pis)
        return panellist_resolve(catalog, alias, err);
    struct arena *arena = catalog->arena;
    return fail_null(err, ERROR_UNKNOWN_MODEL,
                     "The alias \"%s\" is not in \"models\".%s Add it there, as provider/id.",
                     str_excerpt(arena, alias, 60),
                     str_suggest(arena, alias, js_names(arena, catalog->pi_aliases)));
}

static const char *instructions_for(struct arena *arena, const json_t *stage,
                                    const json_t *consultant)
{
    const char *given =
        str_trim(arena, arena_printf(arena, "%s\n\n%s", js_str_or(stage, "prompt", ""),
                                     js_str_or(consultant, "prompt", "")));
    return *given ? given : "Give your own considered answer to what you have been shown.";
}

static int cast_stage(struct casting *casting, const json_t *stage, size_t index, json_t *inputs,
                      struct error *err)
{
    struct arena *arena = casting->catalog->arena;
    const json_t *consultants = js_at(stage, "consultants");
    struct panel panel = {0};
    js_each (consultant, consultants) {
        const char *alias = workflow_alias(consultant);
        struct panellist *who = find(casting, alias, err);
        if (!who) {
            if (workflow_file(casting->catalog, casting->workflow))
                workflow_blame(casting->catalog, casting->workflow, index, consultant_index, err);
            return -1;
        }
        who->slug = slug_of(arena, js_str_or(consultant, "label", alias));
        panel.members[panel.count++] = who;
    }
    if (slugs_assign(arena, &panel, err) < 0)
        return -1;

    json_t *parts = js_push(js_at(inputs, "stages"), json_array());
    for (size_t i = 0; i < panel.count; i++) {
        const json_t *consultant = json_array_get(consultants, i);
        struct panellist *who = panel.members[i];
        json_t *part = js_push(parts, json_object());
        js_set_str(part, "alias", workflow_alias(consultant));
        js_set_str(part, "label", who->slug);
        js_set_str(part, "instructions", instructions_for(arena, stage, consultant));
        who->slug = arena_printf(arena, "stage%zu-%s", index + 1, who->slug);
        js_push(js_at(inputs, "panel"), panellist_to_json(who));
    }
    return 0;
}

int cast_resolve(struct catalog *catalog, const char *name, const json_t *workflow, json_t *inputs,
                 struct error *err)
{
    struct casting casting = {.catalog = catalog, .workflow = name};
    js_set(inputs, "panel", json_array());
    js_set(inputs, "stages", json_array());
    js_each (stage, js_at(workflow, "stages"))
        if (cast_stage(&casting, stage, stage_index, inputs, err) < 0)
            return -1;
    return 0;
}
