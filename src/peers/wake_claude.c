#include <signal.h>
#include <unistd.h>

#include "backends/agents/files.h"
#include "base/str.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/path.h"
#include "peers/vigil.h"
#include "peers/wake.h"

/* A session also counts as busy while it only waits for a sub-agent, and then no hook runs. */
#define BUSY_PATIENCE_MS 60000

/* The Claude Code that runs this hook, if it is at a terminal; else 0. */
static pid_t attended_host(void)
{
    const char *pid = env_get("CLAUDE_PID");
    if (!str_eq(env_get("CLAUDE_CODE_ENTRYPOINT"), "cli") ||
        str_eq(env_get("CLAUDE_CODE_SESSION_ATTENDED"), "0"))
        return 0;
    return pid ? (pid_t)strtol(pid, NULL, 10) : getppid();
}

static bool is_busy(struct arena *arena, pid_t host)
{
    const char *moved = env_get("CLAUDE_CONFIG_DIR");
    const char *folder = path_absolute(arena, NULL, moved ? moved : "~/.claude");
    const char *record = arena_printf(arena, "%s/sessions/%ld.json", folder, (long)host);
    return str_eq(js_str(files_json(arena, record), "status"), "busy");
}

/* A busy session's other hooks will deliver sooner. `since` is when the mail was first seen. */
static bool is_due(const struct mailbox *look, pid_t host, int64_t *since)
{
    if (!mailbox_has_flag(look)) {
        *since = 0;
        return false;
    }
    *since = *since ? *since : clock_steady_ms();
    return !is_busy(look->arena, host) || clock_steady_ms() - *since > BUSY_PATIENCE_MS;
}

static void free_arena(void *arena)
{
    arena_free(arena);
}

/* By process rather than by id, so that the hook that follows /clear relieves this one. */
static const char *vigil_name(struct arena *arena, pid_t host)
{
    return arena_printf(arena, "claude-%ld", (long)host);
}

bool wake_claude_is_waiting(const struct catalog *catalog, const struct live_session *session)
{
    return vigil_is_kept(catalog->arena, catalog->home,
                         vigil_name(catalog->arena, session->holder));
}

const struct delivery *wake_claude_wait(const struct mailbox *mailbox)
{
    pid_t host = attended_host(), parent = getppid();
    if (host <= 1 || !mailbox_is_open(mailbox))
        return NULL;
    struct vigil *vigil =
        vigil_begin(mailbox->arena, mailbox->home, vigil_name(mailbox->arena, host));
    int64_t since = 0;
    while (vigil && vigil_pause(vigil) && getppid() == parent && kill(host, 0) == 0) {
        struct mailbox look = {arena_new(), mailbox->home, mailbox->session};
        const struct delivery *delivery =
            is_due(&look, host, &since) ? mailbox_take(&look, OCCASION_ANY) : NULL;
        if (delivery) {
            arena_defer(mailbox->arena, free_arena, look.arena);
            return delivery;
        }
        arena_free(look.arena);
    }
    return NULL;
}
