#include "cli/log.h"

#include <strings.h>
#include <unistd.h>

#include "base/str.h"
#include "cli/result.h"
#include "os/clock.h"
#include "os/env.h"

enum level {
    LEVEL_DEBUG,
    LEVEL_INFO,
    LEVEL_WARNING,
    LEVEL_ERROR,
    LEVEL_NONE,
};

static const char *const level_names[] = {"debug", "info", "warning", "error"};

#define MESSAGE_LIMIT 1000

static enum level level_of(const json_t *event)
{
    const char *name = js_str(event, "event");
    if (str_eq(name, "tool_failed"))
        return LEVEL_ERROR;
    if (str_eq(name, "call_retry"))
        return LEVEL_WARNING;
    if (str_eq(name, "call_finished"))
        return result_has_answer(event) ? LEVEL_INFO : LEVEL_WARNING;
    return str_starts(name, "run_") ? LEVEL_INFO : LEVEL_DEBUG;
}

/* Each line is one write, from a console of its own, so threads need no lock. */
static void log_event(void *lowest, const json_t *event)
{
    enum level level = level_of(event);
    if (level < *(enum level *)lowest || str_eq(js_str(event, "event"), "call_progress"))
        return;
    struct arena *arena = arena_new();
    struct console console = console_open(STDERR_FILENO);
    const char *message = arena_printf(arena, "%s %s", js_str_or(event, "message", ""),
                                       js_str_or(event, "error", ""));
    message = str_excerpt(arena, message, MESSAGE_LIMIT);
    console_print(&console,
                  arena_printf(arena, "%s %s %s %s\n", clock_iso(arena, clock_wall_ms()),
                               level_names[level], js_str_or(event, "run_id", "-"), message));
    arena_free(arena);
}

void log_start(struct cli *cli)
{
    const char *wanted = env_get("CONSULT_LOG_LEVEL");
    if (!wanted)
        return;
    enum level *lowest = arena_alloc(cli->arena, sizeof *lowest);
    while (*lowest < LEVEL_NONE && strcasecmp(wanted, level_names[*lowest]) != 0)
        ++*lowest;
    if (*lowest < LEVEL_NONE)
        engine_set_observer(cli->engine, log_event, lowest);
    else
        console_say(&cli->err,
                    "consult: CONSULT_LOG_LEVEL is \"%s\", so nothing is logged. Set it to debug, "
                    "info, warning or error.",
                    wanted);
}
