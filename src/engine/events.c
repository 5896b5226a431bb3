#include "engine/events.h"

#include "base/str.h"
#include "engine/budget.h"
#include "os/clock.h"
#include "os/file.h"

/* A phase shares a line of the terminal with a name and figures. */
enum {
    PHASE_BYTES = 36
};

static json_t *new_event(const struct run *run, const char *name)
{
    return json_pack("{ssss}", "event", name, "run_id", run->record.id);
}

/* The log is for people who watch. A run does not depend on it, so a failed write is let go. */
static void log_and_send(struct run *run, json_t *event)
{
    struct arena *scratch = arena_new();
    js_set_str(event, "time", clock_iso(scratch, clock_wall_ms()));
    struct buf line = {0};
    js_write(&line, event, 0);
    buf_putc(&line, '\n');
    if (run->log_fd >= 0)
        file_write_fd(run->log_fd, line.data, line.length);
    buf_release(&line);
    arena_free(scratch);
    run->site.on_event(run->site.data, event);
}

void events_run(struct run *run, const char *name, const char *what)
{
    json_t *event = new_event(run, name);
    js_set_str(event, "tool", run->record.tool);
    js_set(event, "message", json_sprintf("Run %s %s", run->record.id, what));
    log_and_send(run, event);
}

void events_progress(struct run *run, size_t done, size_t total, const char *message)
{
    json_t *event = new_event(run, "run_progress");
    js_set_int(event, "done", (int64_t)done);
    js_set_int(event, "total", (int64_t)total);
    js_set_str(event, "message", message);
    log_and_send(run, event);
}

static json_t *call_event(const struct run *run, const struct call *call, const char *name,
                          const char *what)
{
    const struct request *request = call->request;
    const struct answer *answer = &call->answer;
    bool timing = call->phase != PHASE_ENDED && call->began_ms;
    json_t *event = new_event(run, name);
    js_set_int(event, "call", call->number);
    js_set_str(event, "role", request->role);
    js_set_str(event, "slug", request->slug);
    js_set_str(event, "model_id", request->who->id);
    js_set_int(event, "tokens_out", answer->tokens_out);
    js_set_int(event, "latency_ms",
               timing ? clock_steady_ms() - call->began_ms : answer->latency_ms);
    js_set_num(event, "cost_usd", money_to_usd(answer->cost));
    js_set(event, "message",
           str_eq(request->role, "member")
               ? json_sprintf("%s: %s", request->slug, what)
               : json_sprintf("%s (%s): %s", request->slug, request->role, what));
    return event;
}

void events_call(struct run *run, const struct call *call, const char *name, const char *what)
{
    log_and_send(run, call_event(run, call, name, what));
}

/* What an advisor says it is doing may quote a file that it has read. */
static const char *activity_of(const struct run *run, const struct call *call)
{
    const struct attempt *attempt = &call->attempt;
    return secrets_scrub(&run->secrets, attempt->arena, attempt->activity);
}

void events_call_activity(struct run *run, const struct call *call)
{
    const char *activity = activity_of(run, call);
    json_t *event = call_event(run, call, "call_activity", activity ? activity : "working");
    js_set_optional(event, "phase",
                    activity ? str_excerpt(call->attempt.arena, activity, PHASE_BYTES) : NULL);
    log_and_send(run, event);
}

void events_call_progress(struct run *run, const struct call *call)
{
    const struct attempt *attempt = &call->attempt;
    const char *phase = attempt->activity        ? activity_of(run, call)
                        : attempt->text.length   ? "writing"
                        : attempt->thought_bytes ? "thinking"
                                                 : "waiting";
    struct usage guess = {
        .fresh = attempt->heard_ms ? (int64_t)call->fitted.bytes / BYTES_PER_TOKEN : 0,
        .visible = (int64_t)attempt->text.length / BYTES_PER_TOKEN,
        .reasoning = (int64_t)attempt->thought_bytes / BYTES_PER_TOKEN,
    };
    json_t *event = call_event(run, call, "call_progress", phase);
    js_set_str(event, "phase", str_excerpt(attempt->arena, phase, PHASE_BYTES));
    js_set_int(event, "tokens_out", call->answer.tokens_out + usage_output(&guess));
    js_set_num(event, "cost_usd",
               money_to_usd(call->answer.cost + price_of(&call->request->who->price, &guess)));
    run->site.on_event(run->site.data, event);
}

void events_call_finished(struct run *run, const struct call *call, bool replayed)
{
    const struct answer *answer = &call->answer;
    const char *status = answer->ending == ENDING_STOPPED   ? "CANCELLED"
                         : answer->ending == ENDING_SKIPPED ? "SKIPPED"
                                                            : status_names[answer->status];
    json_t *event =
        call_event(run, call, "call_finished", answer_is_usable(answer) ? "answered" : status);
    js_set_str(event, "status", status);
    js_set_bool(event, "cost_known", answer->cost_known);
    js_set_optional(event, "error", answer->error);
    if (replayed)
        js_set_bool(event, "replayed", true);
    log_and_send(run, event);
}
