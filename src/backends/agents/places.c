#include "backends/agents/places.h"

#include "backends/agents/environment.h"
#include "backends/agents/files.h"
#include "os/env.h"
#include "os/path.h"

#define RECORD "places.json"

static const char *recorded_program(struct arena *arena, const json_t *place, const char *key)
{
    const char *path = js_str(place, key);
    return path && *path == '/' ? process_find(arena, path) : NULL;
}

/* Most CLIs are scripts that ask PATH for `node`. */
static void add_node(struct seat *seat, const json_t *place)
{
    const char *node = recorded_program(seat->arena, place, "node");
    const char *path = environment_get(seat->env, "PATH");
    if (node)
        environment_set(seat->env, "PATH",
                        arena_printf(seat->arena, "%s:%s", path_parent(seat->arena, node),
                                     path ? path : PROCESS_DEFAULT_PATH));
}

static const json_t *recorded_place(struct catalog *catalog, const char *agent)
{
    return js_at(files_json(catalog->arena, files_own(catalog, RECORD)), agent);
}

const char *places_variable(struct catalog *catalog, const char *agent, const char *name)
{
    return env_get(name) ? env_get(name)
                         : js_str(js_at(recorded_place(catalog, agent), "variables"), name);
}

bool places_find(struct seat *seat)
{
    struct arena *arena = seat->arena;
    const struct agent *agent = seat->agent;
    const json_t *place = recorded_place(seat->catalog, agent->name);
    const char *on_path = process_find(arena, agent->name);
    seat->advisor.program = on_path ? on_path : recorded_program(arena, place, "program");
    if (!seat->advisor.program)
        return seat_refuse(seat,
                           "%s is not installed. To install it, %s. If a shell finds it, run "
                           "`consult install` there.",
                           agent->name, agent->install);

    seat->env = environment_inherit(seat->catalog);
    if (!on_path || !process_find(arena, "node"))
        add_node(seat, place);
    for (const char *const *name = agent->places; name && *name; name++)
        if (!environment_get(seat->env, *name))
            environment_set(seat->env, *name, js_str(js_at(place, "variables"), *name));
    return true;
}

/*
 * Version managers put a link on PATH that lasts only as long as the shell, so the folder is
 * resolved. The program's own link is not: it is what an update moves.
 */
static const char *lasting_path(struct arena *arena, const char *name)
{
    const char *path = process_find(arena, name);
    const char *folder = path ? path_real(arena, path_parent(arena, path)) : NULL;
    return folder ? path_join(arena, folder, name) : NULL;
}

int places_record(struct catalog *catalog, struct error *err)
{
    struct arena *arena = catalog->arena;
    json_t *record = files_json(arena, files_own(catalog, RECORD));
    if (!json_is_object(record))
        record = js_own(arena, json_object());
    for (const struct agent *const *agents = agent_list; *agents; agents++) {
        const char *program = lasting_path(arena, (*agents)->name);
        if (!program)
            continue;
        json_t *place = js_set(record, (*agents)->name, json_object());
        js_set_str(place, "program", program);
        js_set_optional(place, "node", lasting_path(arena, "node"));
        json_t *variables = js_set(place, "variables", json_object());
        for (const char *const *name = (*agents)->places; name && *name; name++)
            if (env_get(*name))
                js_set_str(variables, *name, path_absolute(arena, NULL, env_get(*name)));
    }
    if (!json_object_size(record))
        return 0;
    struct buf text = {0};
    js_write(&text, record, JSON_INDENT(2));
    buf_putc(&text, '\n');
    return files_keep(catalog, RECORD, buf_finish(&text, arena), err) ? 0 : -1;
}
