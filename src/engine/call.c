#include "engine/call.h"

#include "base/str.h"
#include "catalog/advisor.h"
#include "engine/budget.h"
#include "engine/events.h"
#include "engine/journal.h"
#include "engine/launch.h"
#include "engine/reserve.h"
#include "engine/retry.h"
#include "engine/slots.h"
#include "engine/trace.h"
#include "os/clock.h"

/* A slot that another run gives back wakes nobody here, so a queued call looks this often. */
enum {
    QUEUE_POLL_MS = 10
};

#define CANNOT_SEE "This model takes no images. Ask one that does, or describe them in words."
#define CLI_CANNOT_SEE "Images are not passed to an agent CLI. Ask its model through an API."

static void set_failure(struct run *run, struct call *call, enum status status, const char *error)
{
    struct arena *arena = run->site.arena;
    call->answer.status = status;
    call->answer.text = NULL;
    call->answer.error = arena_strdup(arena, secrets_scrub(&run->secrets, arena, error));
}

/* A hop that ended well reached the provider's length limit, whatever became of the next one. */
static void keep_earlier_hops(struct run *run, struct call *call)
{
    struct answer *answer = &call->answer;
    if (answer->text || str_blank(call->text_so_far))
        return;
    answer->status = STATUS_TRUNCATED;
    answer->text = secrets_scrub(&run->secrets, run->site.arena, call->text_so_far);
    answer->error = arena_printf(run->site.arena, "The rest of it failed. %s", answer->error);
}

static json_t *list_sources(struct run *run, json_t *cited)
{
    if (!json_object_size(cited))
        return NULL;
    json_t *sources = js_own(run->site.arena, json_array()), *title;
    const char *url;
    json_object_foreach (cited, url, title)
        js_push(sources, json_pack("{ss so}", "url", url, "title", json_copy(title)));
    secrets_scrub_json(&run->secrets, run->site.arena, sources);
    return sources;
}

static void end(struct run *run, struct call *call, enum ending ending)
{
    if (ending != ENDING_STOPPED)
        keep_earlier_hops(run, call);
    if (call->answer.text) {
        ending = ENDING_FINISHED;
        call->answer.sources = list_sources(run, call->cited);
        call->answer.could_search = call->search || call->request->who->search.always;
    }
    call->answer.was_sent = call->tries > 0;
    call->phase = PHASE_ENDED;
    call->answer.ending = ending;
    call->answer.latency_ms = call->began_ms ? clock_steady_ms() - call->began_ms : 0;
    if (call->has_slot)
        slots_give_back(engine_slots(run->site.engine), call->provider->name);
    call->has_slot = false;
    journal_save(run, call);
    trace_call_end(run, call);
    events_call_finished(run, call, false);
}

static void end_in_failure(struct run *run, struct call *call, enum ending ending,
                           const char *error)
{
    set_failure(run, call, STATUS_ERROR, error);
    end(run, call, ending);
}

/* A resumed run may find that the settings have changed under it. */
static const char *obstacle(struct run *run, const struct call *call)
{
    struct arena *arena = run->site.arena;
    const struct panellist *who = call->request->who;
    if (!call->provider)
        return arena_printf(arena,
                            "The provider %s is no longer configured. Add it to config.json "
                            "again, then resume the run.",
                            who->provider);
    if (MAX(who->privacy, call->provider->privacy) > run->site.catalog->max_privacy)
        return "It is beyond max_privacy_tier. Raise that limit, then resume the run.";
    const struct advisor *advisor = call->provider->advisor;
    if (advisor && advisor->access == ACCESS_KEY && price_is_free(&who->price))
        return "It is no longer signed in, and would now cost money. Sign in, then resume the run.";
    const char *folder = call->request->cwd ? call->request->cwd : ".";
    if (advisor && !roots_hold_all_of(arena, run->site.reach, folder))
        return arena_printf(arena,
                            "It would read %s, which a remote caller may not: that is outside the "
                            "trusted roots, or has consult's own folder in it. Ask afresh, with "
                            "another cwd.",
                            folder);
    const char *lack = provider_lack(arena, call->provider);
    return lack ? arena_printf(arena, "It cannot be reached. %s Then resume the run.", lack) : NULL;
}

/* What earlier sittings paid for the same call counts towards its cost. */
static void carry_over(struct call *call, const struct call_record *earlier)
{
    call->answer.cost = earlier ? earlier->cost : 0;
    call->answer.cost_known = !earlier || earlier->cost_known;
    call->answer.tokens_in = earlier ? earlier->tokens_in : 0;
    call->answer.tokens_out = earlier ? earlier->tokens_out : 0;
    call->answer.searches = earlier ? earlier->searches : 0;
}

/* The remedy for a time-out is to raise the setting, so a resume must see that. */
static int64_t timeout_for(struct run *run, const struct panellist *who)
{
    struct error ignored;
    const struct panellist *today =
        run->journal.count ? panellist_resolve(run->site.catalog, who->name, &ignored) : NULL;
    return today ? today->timeout_ms : who->timeout_ms;
}

struct call *call_new(struct run *run, const struct request *request)
{
    struct call *call = arena_alloc(run->site.arena, sizeof *call);
    call->number = ++run->call_count;
    call->request = request;
    const struct call_record *stored = journal_find(run, request);
    if (stored) {
        call->answer = journal_answer(run->site.arena, stored);
        call->answer.request = request;
        call->phase = PHASE_ENDED;
        trace_replay(run);
        events_call_finished(run, call, true);
        return call;
    }

    call->answer.request = request;
    call->record = journal_identify(run, request);
    carry_over(call, journal_earlier(run, &call->record));
    const char *model;
    call->provider = provider_of_id(run->site.catalog, request->who->id, &model);
    call->limit =
        request->share ? MIN(request->share, budget_wanted(request)) : budget_wanted(request);
    call->least_limit = MIN(call->limit, USEFUL_OUTPUT);
    call->window = request->who->window;
    call->text_so_far = "";
    call->search = budget_offers_search(request);
    call->prompt = request->prompt;
    if (panellist_is_advisor(request->who))
        launch_without_images(run, call, CLI_CANNOT_SEE);
    else if (request->who->blind)
        launch_without_images(run, call, CANNOT_SEE);
    call->timeout_ms = timeout_for(run, request->who);
    trace_call_begin(run, call);
    const char *problem = obstacle(run, call);
    if (problem)
        end_in_failure(run, call, ENDING_SKIPPED, problem);
    else
        events_call(run, call, "call_queued", "queued");
    return call;
}

static bool take_turn(struct run *run, struct call *call)
{
    const struct provider *provider = call->provider;
    call->has_slot =
        slots_take(engine_slots(run->site.engine), provider->name, provider->concurrency);
    if (call->has_slot)
        launch_measure(run, call);
    return call->has_slot;
}

/* It keeps its last attempt's status. A skipped call is not stored, so a resume makes it again. */
static void give_up(struct run *run, struct call *call, enum ending ending, const char *reason)
{
    struct arena *arena = run->site.arena;
    if (!call->tries)
        set_failure(run, call, STATUS_ERROR, arena_printf(arena, "It was not called: %s", reason));
    else if (!call->answer.text)
        call->answer.error =
            arena_printf(arena, "%s It was not tried again: %s", call->answer.error, reason);
    end(run, call, ending);
}

static bool try_attempt(struct run *run, struct call *call)
{
    if (clock_steady_ms() < call->wake_ms || call->starved_at == run->settlements + 1)
        return false;
    if (call->tries && clock_steady_ms() >= call->deadline_ms) {
        give_up(run, call, ENDING_FINISHED, "its deadline had passed.");
        return true;
    }
    struct grant grant = launch_attempt(run, call);
    if (grant.kind == GRANT_WAIT)
        call->starved_at = run->settlements + 1;
    else if (grant.kind == GRANT_REFUSED)
        give_up(run, call, ENDING_SKIPPED, grant.reason);
    return grant.kind != GRANT_WAIT;
}

static bool try_sending(struct run *run, struct call *call)
{
    if (run->reserving)
        return false;
    if (launch_send(run, call))
        events_call(run, call, "call_started", "asked");
    else
        give_up(run, call, ENDING_SKIPPED, RESERVE_UNSAVED);
    return true;
}

/* Ollama reports as many prompt tokens as its window holds when it has dropped the rest. */
static void notice_silent_cut(struct call *call)
{
    struct attempt *attempt = &call->attempt;
    if (!call->cuts_silently || usage_input(&attempt->usage) < call->window)
        return;
    attempt->status = STATUS_ERROR;
    attempt->advice = ADVICE_LESS_INPUT;
    attempt->allowed_tokens = 0;
    attempt->error = "The server cut the prompt short to fit its context window. Give it a larger "
                     "one (OLLAMA_CONTEXT_LENGTH), or attach less.";
}

static void take_reply(struct run *run, struct call *call)
{
    struct arena *arena = run->site.arena;
    const struct attempt *attempt = &call->attempt;
    json_t *trimmed = call->fitted.trimmed;
    call->answer.trimmed = js_own(arena, json_incref(trimmed));
    call->answer.session =
        attempt->session_id ? arena_strdup(arena, attempt->session_id) : call->request->session;
    if (attempt->status != STATUS_OK && attempt->status != STATUS_TRUNCATED) {
        set_failure(run, call, attempt->status, attempt->error);
        return;
    }
    const char *text = arena_printf(arena, "%s%s", call->text_so_far, buf_text(&attempt->text));
    if (!call->cited)
        call->cited = js_own(arena, json_object());
    json_object_update_missing(call->cited, attempt->cited);
    call->answer.status = attempt->status;
    call->answer.text = secrets_scrub(&run->secrets, arena, text);
    call->answer.error = NULL;
    if (attempt->status == STATUS_TRUNCATED && call->lowered_for_money)
        call->answer.error = arena_printf(
            arena, "The cap left room for only %lld tokens. Ask again with a higher max_run_usd.",
            (long long)attempt->max_output);
    if (str_blank(text))
        set_failure(run, call, STATUS_EMPTY,
                    "It ended without any text. Ask again, or use another model.");
}

static void land(struct run *run, struct call *call)
{
    reserve_commit(run); /* closing an advisor waits for it to end */
    notice_silent_cut(call);
    reserve_settle(run, call);
    take_reply(run, call);
    const char *why_again = retry_plan(run, call);
    launch_close(call);
    if (!why_again) {
        end(run, call, ENDING_FINISHED);
        return;
    }
    call->phase = PHASE_READY;
    journal_save(run, call);
    events_call(run, call, "call_retry", why_again);
}

static int64_t silence_ends_ms(const struct call *call)
{
    double limit_s = js_num(call->provider->row, "silence_s", 0);
    int64_t heard = call->attempt.heard_ms;
    return limit_s > 0 && heard ? heard + (int64_t)(MIN(limit_s, 86400) * 1000) : INT64_MAX;
}

static void time_out(struct call *call)
{
    struct attempt *attempt = &call->attempt;
    int64_t now = clock_steady_ms();
    if (attempt->done || now < MIN(call->deadline_ms, silence_ends_ms(call)))
        return;
    attempt->done = true;
    attempt->status = STATUS_TIMEOUT;
    attempt->advice = ADVICE_RETRY;
    attempt->retry_after_ms = -1;
    if (now >= call->deadline_ms)
        attempt->error = arena_printf(
            attempt->arena, "It had not finished after %g s. Raise %s, or lower the effort.",
            (double)call->timeout_ms / 1000,
            call->provider->advisor ? "CONSULT_TIMEOUT_SEC"
                                    : "default_timeout_s for this model in config.json");
    else
        attempt->error = arena_printf(attempt->arena,
                                      "The provider went silent for %.0f s in the middle of its "
                                      "reply. Try again later.",
                                      (double)(now - attempt->heard_ms) / 1000);
}

bool call_advance(struct run *run, struct call *call)
{
    switch (call->phase) {
    case PHASE_QUEUED:
        return take_turn(run, call);
    case PHASE_MEASURING:
        time_out(call);
        if (!call->attempt.done)
            return false;
        call->cuts_silently = call->attempt.window > 0;
        call->window = call->cuts_silently ? call->attempt.window : call->window;
        if (call->attempt.blind)
            launch_without_images(run, call, CANNOT_SEE);
        launch_close(call);
        call->phase = PHASE_READY;
        return true;
    case PHASE_READY:
        return try_attempt(run, call);
    case PHASE_RESERVED:
        return try_sending(run, call);
    case PHASE_FLYING:
        if (call->attempt.activities != call->activities_shown)
            events_call_activity(run, call);
        call->activities_shown = call->attempt.activities;
        time_out(call);
        if (!call->attempt.done)
            return false;
        land(run, call);
        return true;
    default:
        return false;
    }
}

int64_t call_due_ms(const struct call *call)
{
    int64_t now = clock_steady_ms();
    switch (call->phase) {
    case PHASE_QUEUED:
        return now + QUEUE_POLL_MS;
    case PHASE_READY:
        return call->wake_ms >= now ? call->wake_ms : INT64_MAX;
    case PHASE_MEASURING:
    case PHASE_FLYING:
        return MIN(call->deadline_ms, silence_ends_ms(call));
    default:
        return INT64_MAX;
    }
}

void call_stop(struct run *run, struct call *call)
{
    /* A reply that is already here has been paid for, and is kept. */
    if (call->phase == PHASE_FLYING && call->attempt.done)
        land(run, call);
    if (call->phase == PHASE_ENDED)
        return;
    if (call->phase == PHASE_FLYING)
        reserve_settle(run, call);
    if (call->phase == PHASE_FLYING || call->phase == PHASE_MEASURING)
        launch_close(call);
    run->was_cut_short = true;
    end_in_failure(run, call, ENDING_STOPPED, "The run was stopped before it answered.");
}
