/*
 * Grok lists what its terminals show in active_sessions.json, and leaves the rows if it crashes.
 * Each session, shown or not, has its own MCP servers and keeps its events.jsonl open.
 */
#include "backends/agents/files.h"
#include "base/str.h"
#include "net/url.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "peers/registry.h"

#define ID_VARIABLE "GROK_SESSION_ID"

/* The folder of a session, if that process has it open. */
static const char *open_folder(struct arena *arena, pid_t pid, const char *id)
{
    const char *ending = arena_printf(arena, "/%s/events.jsonl", id);
    for (const char **path = census_open_files(arena, pid); *path; path++)
        if (str_ends(*path, ending))
            return path_parent(arena, *path);
    return NULL;
}

static void describe(struct arena *arena, struct live_session *session, const char *folder)
{
    const json_t *summary = files_json(arena, path_join(arena, folder, "summary.json"));
    if (!session->cwd)
        session->cwd = js_str(summary, "info.cwd");
    session->title = js_str_or(summary, "generated_title", js_str(summary, "session_summary"));
    session->active_ms = file_modified_ms(path_join(arena, folder, "events.jsonl"));
}

/* Going back to a session that is still open changes no row, so it is known by being used again. */
static void read_revived(struct lookout *lookout, const struct sighting *newest)
{
    struct arena *arena = lookout->arena;
    int64_t since_ms = newest->session.started_ms;
    for (const char **path = census_open_files(arena, newest->session.holder); *path; path++) {
        if (!str_ends(*path, "/events.jsonl") || file_modified_ms(*path) <= since_ms)
            continue;
        const char *folder = path_parent(arena, *path), *id = path_name(folder);
        const json_t *summary = files_json(arena, path_join(arena, folder, "summary.json"));
        int64_t created_ms = clock_from_iso(js_str(summary, "created_at"));
        if (str_eq(id, newest->session.id) || created_ms > since_ms ||
            clock_from_iso(js_str(summary, "last_active_at")) <= since_ms ||
            str_starts(js_str(summary, "session_kind"), "subagent"))
            continue;
        struct sighting *sighting = registry_add(lookout, id, newest->session.holder);
        if (sighting) {
            sighting->session.started_ms = created_ms;
            describe(arena, &sighting->session, folder);
        }
    }
}

static void read_row(struct lookout *lookout, const json_t *row)
{
    struct arena *arena = lookout->arena;
    const char *id = js_str(row, "session_id"), *cwd = js_str(row, "cwd");
    int64_t opened_ms = clock_from_iso(js_str(row, "opened_at"));
    struct census_entry process;
    if (!id || !cwd || !census_look(arena, (pid_t)js_int(row, "pid", -1), &process))
        return;
    /* With `--leader`, another process has the files. */
    const char *folder = open_folder(arena, process.pid, id);
    if (!folder && !registry_was_running(&process, opened_ms))
        return;
    struct sighting *sighting = registry_add(lookout, id, process.pid);
    if (!sighting)
        return;
    sighting->session.cwd = cwd;
    sighting->session.started_ms = opened_ms;
    if (!folder)
        folder =
            arena_printf(arena, "%s/sessions/%s/%s", lookout->home, url_escape(arena, cwd), id);
    describe(arena, &sighting->session, folder);
    read_revived(lookout, sighting);
}

/* The caller may have no row: it is headless, or was left working by /new. */
static void read_caller(struct lookout *lookout, const char *id)
{
    for (const pid_t *pid = lookout->ancestors; *pid; pid++) {
        const char *folder = open_folder(lookout->arena, *pid, id);
        struct sighting *sighting = folder ? registry_add(lookout, id, *pid) : NULL;
        if (sighting) {
            sighting->is_listed = false;
            describe(lookout->arena, &sighting->session, folder);
            return;
        }
    }
}

static void read_sessions(struct lookout *lookout)
{
    struct arena *arena = lookout->arena;
    if (env_get(ID_VARIABLE))
        read_caller(lookout, env_get(ID_VARIABLE));
    js_each (row, files_json(arena, path_join(arena, lookout->home, "active_sessions.json")))
        read_row(lookout, row);
}

const struct registry registry_grok = {
    .agent = "grok",
    .id_variable = ID_VARIABLE,
    .read = read_sessions,
};
