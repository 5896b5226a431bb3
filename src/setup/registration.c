#include "setup/registration.h"

#include "base/alloc.h"
#include "base/str.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "setup/latest.h"
#include "setup/survey.h"

static void set_state(json_t *row, const char *state, const char *problem)
{
    js_set_str(row, "state", state);
    js_set_str(row, "problem", problem);
}

/* Why an entry of ours is not what install would leave, or NULL. */
static const char *staleness(const struct survey *survey, const struct server *server)
{
    struct arena *arena = survey->arena;
    const char **words = entry_words(arena, survey->ours), *program = *words;
    if (*program != '/')
        return "The entry relies on PATH, which hosts often strip.";
    if (!process_find(arena, program))
        return arena_printf(arena, "The entry runs %s, which is gone.",
                            path_display(arena, program));
    if (server->program && !latest_release_of(words) &&
        !str_eq(path_real(arena, program), path_real(arena, server->program)))
        return arena_printf(arena, "The entry runs another copy of consult, %s.",
                            path_display(arena, program));
    struct server same = {.program = program, .home = server->home};
    if (!json_equal(survey->ours, entry_build(arena, survey->host, &same, survey->ours)))
        return "The entry's time-out, approval or home folder is out of date.";
    return NULL;
}

static void judge(const struct survey *survey, const struct server *server, json_t *row)
{
    const char *obstacle = survey_obstacle(survey, false);
    const char *stale = survey->ours ? staleness(survey, server) : NULL;
    const char *cause = survey->ours ? stale : "consult is not registered there.";
    if (obstacle)
        set_state(row, "foreign", obstacle);
    else if (cause)
        set_state(
            row, stale ? "stale" : "absent",
            arena_printf(survey->arena, "%s Run `consult install %s`.", cause, survey->host->name));
    else if (entry_is_off(survey->ours))
        set_state(row, "stale", "The entry is switched off. Switch it on in the host's settings.");
    else
        set_state(row, "registered", NULL);
}

static json_t *new_others(struct arena *arena, const struct survey *survey)
{
    json_t *tools = js_own(arena, must(json_object())), *list = must(json_array()), *tool;
    const char *name;
    json_object_foreach (survey ? survey->predecessors : NULL, name, tool)
        js_set_bool(tools, json_string_value(tool), true);
    if (survey && survey->extension)
        js_set_bool(tools, survey->extension, true);
    json_object_foreach (tools, name, tool)
        js_push(list, js_text(name));
    return list;
}

json_t *registration_report(struct catalog *catalog)
{
    struct arena *arena = catalog->arena;
    struct server server = entry_server(arena, catalog->home);
    struct error err;
    const struct record *record = record_load(arena, catalog->home, &err);
    json_t *report = js_own(arena, must(json_array()));
    for (const struct host *host = hosts; host->name; host++) {
        if (!host_is_here(arena, host))
            continue;
        const char *path = host_file(arena, host);
        json_t *row = js_push(report, json_object());
        js_set_str(row, "host", host->name);
        js_set_str(row, "file", path_display(arena, path));
        const struct survey *survey =
            record ? survey_take(record, &server, host, path, &err) : NULL;
        if (survey)
            judge(survey, &server, row);
        else
            set_state(row, "unreadable", err.message);
        js_set(row, "others", new_others(arena, survey));
        js_set(row, "notes",
               survey ? json_incref(survey_project_notes(survey, &server)) : json_array());
    }
    return report;
}

json_t *registration_snippet(struct catalog *catalog)
{
    struct server server = entry_server(catalog->arena, catalog->home);
    if (server.source && !file_exists(server.program)) /* only `install` makes the copy */
        server.program = server.source;
    server.program = server.program ? server.program : ENTRY_NAME;
    return entry_snippet(catalog->arena, &server);
}
