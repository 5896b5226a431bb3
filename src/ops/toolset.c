#include "ops/toolset.h"

#include <pthread.h>

#include "backends/agents/agents.h"
#include "base/hash.h"
#include "base/str.h"
#include "catalog/config.h"
#include "ops/gate.h"
#include "os/file.h"

#define ALWAYS_ON "runs"

static const char *const all_groups[] = {"panels",   "agents",   "delphi", "chat",    "rag",
                                         "sessions", "messages", "tasks",  ALWAYS_ON, NULL};

struct toolset {
    struct engine *engine;
    const char *groups;
    const char *files[2];

    pthread_mutex_t mutex; /* guards the rest */
    uint64_t stamps[2];    /* of the files, from before `tools` was loaded */
    const struct op **tools;
};

/*
 * A `tools` setting that names no group behind the gate leaves those to their switches. Otherwise
 * a list that was written to save context would silently undo the turning on of one.
 */
static const char *const *groups_from_settings(struct arena *arena, const struct catalog *catalog)
{
    const json_t *setting = catalog ? js_at(catalog->settings, "tools") : NULL;
    if (!setting)
        return all_groups;
    const char *names = str_join(arena, js_names(arena, setting), ",");
    const char **groups = str_split(arena, names, ',');
    for (const char **group = groups; *group; group++)
        if (gate_guards(*group))
            return groups;
    return str_split(arena, arena_printf(arena, "%s,%s", names, str_join(arena, gate_groups, ",")),
                     ',');
}

static const struct op **new_list(struct arena *arena)
{
    size_t total = 0;
    while (ops[total])
        total++;
    return arena_array(arena, total + 1, sizeof(const struct op *));
}

static void copy_list(const struct op **to, const struct op *const *from, bool is_remote)
{
    for (; *from; from++)
        if (!is_remote || !gate_guards((*from)->group))
            *to++ = *from;
    *to = NULL;
}

const struct op **toolset_load(struct arena *arena, struct engine *engine, const char *groups,
                               bool is_remote, struct error *err)
{
    struct error ignored;
    const struct catalog *catalog = catalog_load(arena, engine_home(engine), &ignored);
    const char *const *wanted =
        groups ? str_split(arena, groups, ',') : groups_from_settings(arena, catalog);
    for (const char *const *group = wanted; groups && *group; group++)
        if (str_index(all_groups, *group) < 0)
            return fail_null(err, ERROR_INVALID_INPUT,
                             "There is no group of tools called \"%s\".%s The groups are %s.",
                             *group, str_suggest(arena, *group, all_groups),
                             str_join(arena, all_groups, ", "));

    const struct op **tools = new_list(arena), **next = tools;
    /* Beneath an advisor there are no tools, so that agents can never ask each other in a loop. */
    if (agents_are_above())
        return tools;
    struct peer_features features =
        catalog && !is_remote ? peer_features(catalog) : (struct peer_features){0};
    for (const struct op *const *op = ops; *op; op++)
        if (((*op)->flags & OP_TOOL) && gate_is_open(features, (*op)->group) &&
            (str_eq((*op)->group, ALWAYS_ON) || str_index(wanted, (*op)->group) >= 0))
            *next++ = *op;
    return tools;
}

static bool take_stamps(struct toolset *toolset)
{
    bool changed = false;
    for (size_t i = 0; i < COUNT(toolset->files); i++) {
        uint64_t stamp = file_stamp(toolset->files[i]);
        changed |= stamp != toolset->stamps[i];
        toolset->stamps[i] = stamp;
    }
    return changed;
}

static int reload(struct toolset *toolset, struct error *err)
{
    struct arena *arena = arena_new();
    const struct op **tools = toolset_load(arena, toolset->engine, toolset->groups, false, err);
    if (tools)
        copy_list(toolset->tools, tools, false);
    arena_free(arena);
    return tools ? 0 : -1;
}

static void destroy_mutex(void *mutex)
{
    pthread_mutex_destroy(mutex);
}

struct toolset *toolset_new(struct arena *arena, struct engine *engine, const char *groups,
                            struct error *err)
{
    struct toolset *toolset = arena_alloc(arena, sizeof *toolset);
    *toolset = (struct toolset){
        .engine = engine,
        .groups = groups ? arena_strdup(arena, groups) : NULL,
        .files = {config_path(arena, engine_home(engine), CONFIG_MAIN),
                  config_path(arena, engine_home(engine), CONFIG_MODELS)},
        .tools = new_list(arena),
    };
    pthread_mutex_init(&toolset->mutex, NULL);
    arena_defer(arena, destroy_mutex, &toolset->mutex);
    take_stamps(toolset);
    return reload(toolset, err) < 0 ? NULL : toolset;
}

const struct op **toolset_now(struct toolset *toolset, struct arena *arena, bool is_remote)
{
    const struct op **tools = new_list(arena);
    struct error ignored; /* the groups passed when it was made */
    pthread_mutex_lock(&toolset->mutex);
    if (take_stamps(toolset))
        reload(toolset, &ignored);
    copy_list(tools, toolset->tools, is_remote);
    pthread_mutex_unlock(&toolset->mutex);
    return tools;
}

uint64_t toolset_edition(struct toolset *toolset)
{
    struct arena *arena = arena_new();
    uint64_t edition = HASH_START;
    for (const struct op **op = toolset_now(toolset, arena, false); *op; op++)
        edition = hash_text(edition, (*op)->name);
    arena_free(arena);
    return edition;
}
