/* Claude Code keeps sessions/PID.json up to date while it runs, and leaves it if it crashes. */
#include <ctype.h>

#include "backends/agents/files.h"
#include "base/str.h"
#include "os/file.h"
#include "os/path.h"
#include "peers/registry.h"

static bool is_running(struct arena *arena, const json_t *record, pid_t pid)
{
    struct census_entry process;
    if (pid <= 0 || !census_look(arena, pid, &process))
        return false;
    if (process.start_tick && js_str(record, "procStart"))
        return str_eq(process.start_tick, js_str(record, "procStart"));
    return registry_was_running(&process, js_int(record, "startedAt", 0));
}

static const char *find_transcript(const struct lookout *lookout,
                                   const struct live_session *session)
{
    struct arena *arena = lookout->arena;
    char *project = arena_strdup(arena, session->cwd);
    for (char *at = project; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '-';
    const char *projects = path_join(arena, lookout->home, "projects");
    const char *usual = arena_printf(arena, "%s/%s/%s.jsonl", projects, project, session->id);
    if (file_exists(usual))
        return usual;
    /* A long or accented path is spelt otherwise, and a session can move to another folder. */
    for (const char **name = file_list(arena, projects); *name; name++) {
        const char *path = arena_printf(arena, "%s/%s/%s.jsonl", projects, *name, session->id);
        if (file_exists(path))
            return path;
    }
    return usual;
}

/* A name that is "derived" is only the folder's, with a suffix. */
static const char *find_title(struct arena *arena, const json_t *record, const char *transcript)
{
    const char *name = js_str(record, "name");
    if (name && !str_eq(js_str(record, "nameSource"), "derived"))
        return name;
    return js_str_or(registry_last_line(arena, transcript, "\"type\":\"ai-title\""), "aiTitle",
                     name);
}

static void read_record(struct lookout *lookout, const json_t *record)
{
    pid_t pid = (pid_t)js_int(record, "pid", 0);
    if (!js_str(record, "cwd") || !is_running(lookout->arena, record, pid))
        return;
    struct sighting *sighting = registry_add(lookout, js_str(record, "sessionId"), pid);
    if (!sighting)
        return;
    struct live_session *session = &sighting->session;
    session->cwd = js_str(record, "cwd");
    const char *transcript = find_transcript(lookout, session);
    int64_t written_ms = file_modified_ms(transcript), noted_ms = js_int(record, "updatedAt", 0);
    session->title = find_title(lookout->arena, record, transcript);
    session->started_ms = js_int(record, "sessionSince", js_int(record, "startedAt", 0));
    session->active_ms = MAX(written_ms, noted_ms);
}

static void read_sessions(struct lookout *lookout)
{
    struct arena *arena = lookout->arena;
    const char *folder = path_join(arena, lookout->home, "sessions");
    for (const char **name = file_list(arena, folder); *name; name++)
        if (str_ends(*name, ".json"))
            read_record(lookout, files_json(arena, path_join(arena, folder, *name)));
}

const struct registry registry_claude = {
    .agent = "claude",
    .home_variable = "CLAUDE_CONFIG_DIR",
    .usual_home = ".claude",
    .read = read_sessions,
};
