/* Claude Code keeps sessions/PID.json up to date while it runs, and leaves it if it crashes. */

#include "backends/agents/files.h"
#include "backends/agents/past.h"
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

/* A name that is "derived" is only the folder's, with a suffix. */
static const char *find_title(struct arena *arena, const json_t *record, const char *transcript)
{
    const char *name = js_str(record, "name");
    if (name && !str_eq(js_str(record, "nameSource"), "derived"))
        return name;
    return js_str_or(past_recent(arena, transcript, "\"type\":\"ai-title\""), "aiTitle", name);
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
    const char *transcript =
        past_transcript(lookout->arena, agent_called(session->agent), lookout->home, session->id);
    int64_t written_ms = transcript ? file_modified_ms(transcript) : 0;
    int64_t noted_ms = js_int(record, "updatedAt", 0);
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
    .read = read_sessions,
};
