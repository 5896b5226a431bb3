#include "backends/agents/worker.h"

#include <string.h>

#include "backends/agents/environment.h"
#include "backends/agents/files.h"
#include "backends/agents/outcome.h"
#include "base/str.h"
#include "os/sandbox.h"

enum {
    STEP_LIMIT = 500
};

const char *const worker_agents[] = {"codex", "grok", NULL};

/* A profile that the user chose may deny more than ours would, so it stays. */
static const char *grok_profile(const struct seat *seat)
{
    const char *chosen = environment_get(seat->env, "GROK_SANDBOX");
    const char *config = seat_path(seat, "GROK_HOME", ".grok", "config.toml");
    if (!chosen)
        chosen = js_str(files_toml(seat->arena, config), "sandbox.profile");
    bool is_wider = str_index(LIST("off", "none", "devbox"), chosen) >= 0;
    return chosen && turn_is_plain(chosen) && !is_wider ? chosen : "workspace";
}

/* Without bubblewrap grok refuses even to give its version. The kernel is asked directly. */
static struct confinement confine_grok(const struct seat *seat)
{
    const char *profile = grok_profile(seat);
    if (!str_eq(profile, "workspace"))
        return (struct confinement){
            profile,
            arena_printf(seat->arena, "grok is held by your own sandbox profile, %s.", profile)};
    const struct process_result *trial = seat_run(seat, LIST("--sandbox", profile, "version"));
    if (sandbox_is_offered() && (!trial || trial->code == 0))
        return (struct confinement){profile,
                                    "grok's sandbox lets it write only in its folder, temporary "
                                    "folders and its own settings. It can use the network."};
    return (struct confinement){NULL,
                                "Nothing confines grok: its sandbox does not start here, so "
                                "it can do all that the user can. On Linux, it needs Landlock and "
                                "bubblewrap."};
}

int worker_confine(const struct advisor *advisor, struct confinement *confinement,
                   struct error *err)
{
    const struct seat *seat = advisor->state;
    if (seat->model && !turn_is_plain(seat->model))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "That is not a model's name. `consult agents` lists those of %s.",
                         advisor->name);
    *confinement = seat->agent == &agent_grok
                       ? confine_grok(seat)
                       : (struct confinement){"workspace-write",
                                              "codex's sandbox lets it write only in its folder "
                                              "and temporary folders, with no network."};
    return 0;
}

static void report(const struct turn *turn, const char *kind, const char *text)
{
    if (str_blank(text))
        return;
    const struct work *work = turn->attempt->work;
    /* There is no end to steps, so they take nothing from the attempt's arena. */
    struct turn brief = {.seat = turn->seat, .arena = arena_new()};
    text = secrets_scrub(&work->secrets, brief.arena, text);
    work->on_step(work->data, kind, outcome_excerpt(&brief, text, STEP_LIMIT));
    arena_free(brief.arena);
}

/* Words that are followed by more work were not its report. */
static void report_narration(struct turn *turn)
{
    report(turn, "note", buf_text(&turn->attempt->text));
    turn_unsay(turn);
}

static void report_edit(struct turn *turn, const char *path)
{
    const char *cwd = turn->attempt->cwd;
    bool is_inside = str_starts(path, cwd) && path[strlen(cwd)] == '/';
    report(turn, "edit", is_inside ? path + strlen(cwd) + 1 : path);
}

/* Codex gives `/bin/bash -lc 'make test'`. Quotes stay where they take part in escaping. */
static void report_codex_command(struct turn *turn, const char *command)
{
    const char *flag = command + strcspn(command, " ");
    if (str_starts(flag, " -lc ") || str_starts(flag, " -c "))
        command = flag + strcspn(flag, "c") + strlen("c ");
    struct arena *scratch = arena_new();
    if (str_starts(command, "'") || str_starts(command, "\"")) {
        size_t length = strcspn(command + 1, *command == '"' ? "\"\\" : "'");
        if (command[length + 1] == *command && !command[length + 2])
            command = arena_strndup(scratch, command + 1, length);
    }
    report(turn, "command", command);
    arena_free(scratch);
}

static void follow_codex(struct turn *turn, const json_t *event)
{
    const char *type = js_str(event, "item.type");
    bool is_edit = str_eq(type, "file_change"), is_command = str_eq(type, "command_execution");
    bool starts = str_eq(js_str(event, "type"), "item.started");
    bool ends = str_eq(js_str(event, "type"), "item.completed");
    if (is_edit || (is_command && starts) || (str_eq(type, "agent_message") && ends)) {
        turn->worked = true;
        report_narration(turn);
    }
    if (is_command && starts)
        report_codex_command(turn, js_str_or(event, "item.command", ""));
    if (is_edit && str_eq(js_str(event, "item.status"), "completed"))
        js_each (change, js_at(event, "item.changes"))
            report_edit(turn, js_str(change, "path"));
}

static int64_t tokens(const json_t *event, const char *path)
{
    int64_t count = js_int(event, path, 0);
    return MIN(MAX(count, 0), INT32_MAX);
}

static void follow_grok(struct turn *turn, const json_t *event)
{
    const char *type = js_str(event, "type");
    if (str_eq(type, "tool_call")) {
        report_narration(turn);
        report(turn, "command", js_str(event, "rawInput.command"));
    } else if (str_eq(type, "tool_call_update") && str_eq(js_str(event, "status"), "completed")) {
        js_each (part, js_at(event, "content"))
            if (str_eq(js_str(part, "type"), "diff"))
                report_edit(turn, js_str(part, "path"));
    } else if (str_eq(type, "usage")) {
        struct usage *used = &turn->attempt->work->used;
        used->fresh += tokens(event, "usage.input_tokens");
        used->cached += tokens(event, "usage.cache_read_input_tokens");
        used->cache_write += tokens(event, "usage.cache_creation_input_tokens");
        used->visible += tokens(event, "usage.output_tokens");
    }
}

void worker_follow(struct turn *turn, const json_t *event)
{
    (turn->seat->agent == &agent_grok ? follow_grok : follow_codex)(turn, event);
}
