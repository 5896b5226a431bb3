#include <string.h>

#include "backends/agents/environment.h"
#include "backends/agents/past.h"
#include "backends/agents/places.h"
#include "base/str.h"
#include "base/utf8.h"
#include "os/clock.h"
#include "os/self.h"
#include "peers/vigil.h"
#include "peers/wake.h"

enum {
    LOOK_MS = 2000,
    RETRY_MS = 15000,
    MOST_FAILURES = 4,
};

static bool is_turn_edge(const json_t *line)
{
    return str_index(LIST("task_started", "task_complete", "turn_aborted"),
                     js_str(line, "payload.type")) >= 0;
}

static bool is_busy(const struct seat *seat, const char *session)
{
    const char *transcript = past_transcript_of(seat, session);
    const json_t *edge = past_last(seat->arena, transcript, "\"event_msg\"", is_turn_edge);
    return str_eq(js_str(edge, "payload.type"), "task_started");
}

static const char *complaint(struct arena *arena, const struct process_result *result)
{
    if (!result)
        return "it did not finish";
    const char *text = str_excerpt(arena, utf8_repaired(arena, result->errors), 200);
    return *text ? text : arena_printf(arena, "exit code %d", result->code);
}

/* The mail is taken first, so that no hook can deliver it as well. */
static int wake_if_idle(struct catalog *catalog, const struct mailbox *mailbox, struct error *err)
{
    struct seat *seat = seat_new(catalog, agent_called("codex"), NULL);
    if (!places_find(seat))
        return fail_with(err, ERROR_UPSTREAM, "%s", seat->advisor.problem);
    const struct delivery *delivery =
        is_busy(seat, mailbox->session) ? NULL : mailbox_take(mailbox, OCCASION_PROMPT);
    if (!delivery)
        return 0;
    const struct process_result *result =
        seat_run(seat, LIST("queue", "--thread", mailbox->session, "--message", delivery->text));
    if (result && result->code == 0)
        return 0;
    mailbox_put_back(mailbox, delivery);
    return fail_with(err, ERROR_UPSTREAM, "`codex queue` failed (%s).",
                     complaint(seat->arena, result));
}

/* It starts in the session's folder, from which the session is within any scope. */
static int start_waiter(struct catalog *catalog, const struct live_session *session,
                        struct error *err)
{
    const char *self = self_path(catalog->arena, "consult");
    json_t *env = environment_inherit(catalog);
    environment_set(env, "CONSULT_HOME", catalog->home);
    struct process_spec spec = {
        .argv = LIST(self ? self : "consult", "hook", "codex", "wait", "--session", session->id),
        .env = environment_list(catalog->arena, env),
        .cwd = session->cwd,
    };
    return process_launch(&spec, err);
}

int wake_codex(struct catalog *catalog, const struct live_session *session, struct error *err)
{
    struct mailbox mailbox = {catalog->arena, catalog->home, session->id};
    int status = wake_if_idle(catalog, &mailbox, err);
    struct error second;
    if (mailbox_has_flag(&mailbox) && start_waiter(catalog, session, status ? &second : err) < 0)
        return -1;
    return status;
}

enum outlook {
    OUTLOOK_WAIT,
    OUTLOOK_FAILED,
    OUTLOOK_DONE,
};

static enum outlook look(const struct mailbox *mailbox)
{
    struct error ignored;
    if (!mailbox_has_flag(mailbox))
        return OUTLOOK_DONE;
    struct catalog *catalog = catalog_load(mailbox->arena, mailbox->home, &ignored);
    /* A thread that no one has, so that no session among our ancestors is taken for us. */
    const struct viewpoint *viewpoint = catalog ? viewpoint_find(catalog, "", &ignored) : NULL;
    if (!viewpoint)
        return OUTLOOK_FAILED;
    if (!sessions_find(viewpoint, mailbox->session, &ignored))
        return OUTLOOK_DONE;
    return wake_if_idle(catalog, mailbox, &ignored) < 0 ? OUTLOOK_FAILED : OUTLOOK_WAIT;
}

void wake_codex_wait(const struct mailbox *mailbox)
{
    struct vigil *vigil = mailbox_has_flag(mailbox)
                              ? vigil_begin(mailbox->arena, mailbox->home, mailbox->session)
                              : NULL;
    int64_t next_look = clock_steady_ms() + LOOK_MS;
    for (int failures = 0; vigil && failures < MOST_FAILURES && vigil_pause(vigil);) {
        if (clock_steady_ms() < next_look)
            continue;
        struct mailbox scratch = {arena_new(), mailbox->home, mailbox->session};
        enum outlook outlook = look(&scratch);
        arena_free(scratch.arena);
        if (outlook == OUTLOOK_DONE)
            return;
        failures += outlook == OUTLOOK_FAILED;
        next_look = clock_steady_ms() + (outlook == OUTLOOK_FAILED ? RETRY_MS : LOOK_MS);
    }
}
