#include "backends/agents/worker.h"

#include <string.h>

#include "backends/agents/outcome.h"
#include "base/str.h"

enum {
    STEP_LIMIT = 500
};

const char *const worker_agents[] = {"codex", "grok", NULL};

int worker_confine(const struct advisor *advisor, struct confinement *confinement,
                   struct error *err)
{
    const struct seat *seat = advisor->state;
    if (seat->model && !turn_is_plain(seat->model))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "That is not a model's name. `consult agents` lists those of %s.",
                         advisor->name);
    *confinement = seat->agent->confine(seat);
    return 0;
}

void worker_report(const struct turn *turn, const char *kind, const char *text)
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

void worker_report_narration(struct turn *turn)
{
    worker_report(turn, "note", buf_text(&turn->attempt->text));
    turn_unsay(turn);
}

void worker_report_edit(struct turn *turn, const char *path)
{
    const char *cwd = turn->attempt->cwd;
    bool is_inside = str_starts(path, cwd) && path[strlen(cwd)] == '/';
    worker_report(turn, "edit", is_inside ? path + strlen(cwd) + 1 : path);
}
