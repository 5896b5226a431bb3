/*
 * Whichever process runs a Codex thread keeps thread-writer-locks/ID.lock open. Trying the lock
 * could make Codex fail to take it, so the processes' open files are read instead.
 *
 * That is not enough for a terminal's threads. A shared daemon runs them, and keeps each for about
 * a minute after its terminal has closed or moved on to another. Codex records nothing of which
 * terminal shows which thread, so each terminal is matched with the one that fits it best.
 */
#include <string.h>

#include "backends/agents/past.h"
#include "base/str.h"
#include "os/file.h"
#include "os/keeper.h"
#include "os/path.h"
#include "peers/registry.h"

#define LOCKS "thread-writer-locks"
#define FIRST_LINE_BYTES (256 * KIB) /* it holds the system prompt */

/* Linux moves a terminal's time of last output only every eight seconds. */
#define DRAWING_SLACK_MS 9000

struct terminal {
    struct census_entry process;
    const char *cwd;
    int64_t drawn_ms;
    bool runs_threads; /* its own, without the daemon */
    struct terminal *next;
};

/* A thread that is live only if some terminal shows it. */
struct candidate {
    struct sighting *thread;
    bool is_in_daemon;
    struct candidate *next;
};

struct matching {
    struct terminal *terminals; /* the one that has been still for longest first */
    struct candidate *candidates;
};

/* The first of the paths that is in `folder` and ends so, or NULL. */
static const char *find_path(const char **paths, const char *folder, const char *ending)
{
    while (*paths && !(path_within(*paths, folder) && str_ends(*paths, ending)))
        paths++;
    return *paths;
}

/* The first line of a thread's transcript, which is written when something is first said. */
static const json_t *read_meta(struct arena *arena, const char *transcript)
{
    struct arena *scratch = arena_new();
    char *text = file_head(scratch, transcript, FIRST_LINE_BYTES);
    text[strcspn(text, "\n")] = '\0';
    const json_t *meta = js_at(js_read(arena, text), "payload");
    arena_free(scratch);
    return meta;
}

/* Returns the program that began it, or NULL if nothing has been said. */
static const char *describe(const struct lookout *lookout, struct sighting *thread,
                            const char **files)
{
    struct arena *arena = lookout->arena;
    struct live_session *session = &thread->session;
    const char *transcript = find_path(files, "/", arena_printf(arena, "-%s.jsonl", session->id));
    if (!transcript)
        return NULL;
    const json_t *meta = read_meta(arena, transcript);
    const char *index = path_join(arena, lookout->home, "session_index.jsonl");
    session->cwd = js_str(meta, "cwd");
    session->title = js_str(past_recent(arena, index, session->id), "thread_name");
    int64_t written_ms = file_modified_ms(transcript);
    session->active_ms = MAX(session->active_ms, written_ms);
    if (json_is_object(js_at(meta, "source")) && !js_at(meta, "source.custom")) {
        thread->is_listed = false; /* a sub-agent, or an errand of Codex's own */
        thread->root_id = js_str(meta, "session_id");
    }
    return js_str(meta, "originator");
}

static struct terminal *add_terminal(struct arena *arena, struct matching *matching,
                                     const struct census_entry *process)
{
    const char *input = census_input(arena, process->pid);
    if (!(str_starts(input, "/dev/pts/") || str_starts(input, "/dev/tty")) ||
        keeper_is_over(process->pid))
        return NULL;
    struct terminal *terminal = arena_alloc(arena, sizeof *terminal);
    terminal->process = *process;
    terminal->cwd = census_cwd(arena, process->pid);
    terminal->drawn_ms = file_modified_ms(input);
    struct terminal **place = &matching->terminals;
    while (*place && (*place)->drawn_ms < terminal->drawn_ms)
        place = &(*place)->next;
    terminal->next = *place;
    return *place = terminal;
}

static void add_candidate(struct arena *arena, struct matching *matching, struct sighting *thread,
                          bool is_in_daemon)
{
    struct candidate *candidate = arena_alloc(arena, sizeof *candidate);
    *candidate = (struct candidate){thread, is_in_daemon, matching->candidates};
    matching->candidates = candidate;
    thread->is_listed = false;
}

static void read_process(struct lookout *lookout, struct matching *matching, pid_t pid)
{
    struct arena *arena = lookout->arena;
    struct census_entry process;
    const char **files = census_open_files(arena, pid);
    if (!find_path(files, lookout->home, "") || !census_look(arena, pid, &process))
        return;
    struct terminal *terminal = add_terminal(arena, matching, &process);
    bool is_daemon = find_path(files, path_join(arena, lookout->home, "app-server-daemon"), ".log");
    const char *locks = path_join(arena, lookout->home, LOCKS);
    for (const char **path = files; *path; path++) {
        if (!path_within(*path, locks) || !str_ends(*path, ".lock"))
            continue;
        const char *id = str_replace(arena, path_name(*path), ".lock", "");
        struct sighting *thread = registry_add(lookout, id, pid);
        if (!thread)
            continue;
        thread->session.started_ms = thread->session.active_ms = file_modified_ms(*path);
        const char *origin = describe(lookout, thread, files);
        bool is_an_apps = origin && !str_eq(origin, "codex-tui") && !str_eq(origin, "codex_exec");
        if (terminal)
            terminal->runs_threads = true;
        if (thread->is_listed && (terminal || (is_daemon && !is_an_apps)))
            add_candidate(arena, matching, thread, !terminal);
    }
}

/* How likely it is that the terminal shows the thread: 0 if it cannot. */
static int fit(struct arena *arena, const struct terminal *terminal,
               const struct candidate *candidate)
{
    const struct sighting *thread = candidate->thread;
    const struct live_session *session = &thread->session;
    if (thread->is_listed ||
        (terminal->runs_threads ? thread->session.holder != terminal->process.pid
                                : !candidate->is_in_daemon))
        return 0;
    bool is_there = !session->cwd || str_eq(path_real(arena, session->cwd), terminal->cwd);
    bool was_drawn = session->active_ms <= terminal->drawn_ms + DRAWING_SLACK_MS;
    bool came_after = terminal->process.started_ms <= session->started_ms;
    return is_there || came_after ? 4 * is_there + 2 * was_drawn + came_after : 0;
}

static void match(struct arena *arena, const struct terminal *terminal,
                  const struct candidate *candidates)
{
    struct sighting *best = NULL;
    int best_fit = 0;
    for (const struct candidate *each = candidates; each; each = each->next) {
        int its_fit = fit(arena, terminal, each);
        bool is_later = best && each->thread->session.active_ms > best->session.active_ms;
        if (its_fit > best_fit || (its_fit == best_fit && is_later)) {
            best = each->thread;
            best_fit = its_fit;
        }
    }
    if (!best)
        return;
    best->is_listed = true;
    if (!best->session.cwd)
        best->session.cwd = terminal->cwd;
}

static void read_sessions(struct lookout *lookout)
{
    struct arena *arena = lookout->arena;
    struct matching matching = {0};
    if (!file_is_folder(path_join(arena, lookout->home, LOCKS)))
        return;
    js_each (pid, census_named(arena, "codex"))
        read_process(lookout, &matching, (pid_t)json_integer_value(pid));
    for (const struct terminal *each = matching.terminals; each; each = each->next)
        match(arena, each, matching.candidates);
}

const struct registry registry_codex = {
    .agent = "codex",
    .id_variable = "CODEX_THREAD_ID",
    .read = read_sessions,
};
