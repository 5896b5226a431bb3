#include "ops/toolset.h"

#include "backends/agents/agents.h"
#include "base/str.h"
#include "catalog/catalog.h"

#define ALWAYS_ON "runs"

/* A group may be named before this version has tools in it, so that one set-up serves all. */
static const char *const default_groups[] = {"panels", "agents",  "delphi", "chat",
                                             "rag",    ALWAYS_ON, NULL};

static const char *const *groups_from_settings(struct arena *arena, struct engine *engine)
{
    struct error ignored;
    const struct catalog *catalog = catalog_load(arena, engine_home(engine), &ignored);
    const json_t *setting = catalog ? js_at(catalog->settings, "tools") : NULL;
    if (!setting)
        return default_groups;
    return str_split(arena, str_join(arena, js_names(arena, setting), ","), ',');
}

const struct op **toolset_load(struct arena *arena, struct engine *engine, const char *groups,
                               struct error *err)
{
    const char *const *wanted =
        groups ? str_split(arena, groups, ',') : groups_from_settings(arena, engine);
    for (const char *const *group = wanted; groups && *group; group++)
        if (str_index(default_groups, *group) < 0)
            return fail_null(err, ERROR_INVALID_INPUT,
                             "There is no group of tools called \"%s\".%s The groups are %s.",
                             *group, str_suggest(arena, *group, default_groups),
                             str_join(arena, default_groups, ", "));

    size_t total = 0, count = 0;
    while (ops[total])
        total++;
    const struct op **tools = arena_array(arena, total + 1, sizeof *tools);
    /* Beneath an advisor there are no tools, so that agents can never ask each other in a loop. */
    if (agents_are_above())
        return tools;
    for (const struct op *const *op = ops; *op; op++)
        if (((*op)->flags & OP_TOOL) &&
            (str_eq((*op)->group, ALWAYS_ON) || str_index(wanted, (*op)->group) >= 0))
            tools[count++] = *op;
    return tools;
}
