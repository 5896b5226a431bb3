#include "engine/launch.h"

#include "engine/budget.h"
#include "os/clock.h"

/* With less than this of its material in view, a call is not worth making. */
enum {
    LEAST_TRIMMED_BYTES = 3000
};

/* A longer one is reserved by itself: fitting many would hold the store's lock, and much memory. */
#define LONG_PROMPT_BYTES (32 * KIB)

static void start_clock(struct call *call)
{
    call->began_ms = clock_steady_ms();
    call->deadline_ms = call->began_ms + call->timeout_ms;
}

static void open_attempt(struct run *run, struct call *call)
{
    if (!run->loop)
        run->loop = loop_new();
    call->attempt = (struct attempt){
        .arena = arena_new(),
        .who = call->request->who,
        .provider = call->provider,
        .retry_after_ms = -1,
    };
}

/* Or else every call in flight would hold a copy of the attachments. */
static void forget_messages(struct call *call)
{
    arena_free(call->fitting);
    call->fitting = NULL;
    call->attempt.messages = call->fitted.messages = NULL;
}

static void forget_attempt(struct call *call)
{
    forget_messages(call);
    buf_release(&call->attempt.text);
    arena_free(call->attempt.arena);
    call->attempt = (struct attempt){0};
    call->fitted = (struct fitted){0};
    call->drafted_bytes = 0;
    call->activities_shown = 0;
}

void launch_close(struct call *call)
{
    backend_for(call->provider)->stop(&call->attempt);
    forget_attempt(call);
}

void launch_without_images(struct run *run, struct call *call, const char *why)
{
    if (!prompt_image_tokens(&call->prompt))
        return;
    call->prompt = prompt_without_images(run->site.arena, &call->prompt);
    call->answer.images_left_out = why;
}

void launch_measure(struct run *run, struct call *call)
{
    start_clock(call);
    open_attempt(run, call);
    call->attempt.has_images = prompt_image_tokens(&call->prompt) > 0;
    call->phase = PHASE_MEASURING;
    const struct backend *backend = backend_for(call->provider);
    if (backend->measure)
        backend->measure(run->loop, &call->attempt);
    else
        call->attempt.done = true;
}

/* The prompt may take all of the window but a quarter, or but the output limit if that is less. */
static bool fit(struct call *call, size_t most_bytes)
{
    int64_t for_output = MIN(call->limit, call->window / 4);
    if (!call->fitting)
        call->fitting = arena_new();
    if (!prompt_fit(call->fitting, &call->prompt,
                    call->window ? MAX(call->window - for_output, 1) : 0, most_bytes,
                    &call->fitted))
        return false;
    js_own(call->attempt.arena, json_incref(call->fitted.trimmed));
    return true;
}

static struct grant reserve(struct run *run, struct call *call)
{
    int64_t wanted =
        call->window ? MIN(call->limit, call->window - call->fitted.tokens) : call->limit;
    wanted = MAX(wanted, 1);
    struct grant grant = reserve_attempt(run, call, MIN(call->least_limit, wanted), wanted);
    call->lowered_for_money = grant.limit < wanted || (grant.limit == call->request->share &&
                                                       grant.limit < budget_wanted(call->request));
    return grant;
}

/* The longest prompt whose reservation takes no more than half of what is available. */
static size_t affordable_bytes(const struct call *call, money available)
{
    struct load load = reserve_load(call);
    size_t fixed = load.bytes - call->fitted.bytes;
    while (load.bytes - fixed > LEAST_TRIMMED_BYTES && budget_worst(load, 0) > available / 2)
        load.bytes -= (load.bytes - fixed) / 16;
    return load.bytes - fixed;
}

/* An image cannot be trimmed, and is not worth any of the question. */
static bool fit_window(struct run *run, struct call *call)
{
    bool fits = fit(call, 0);
    if ((fits && !call->fitted.question_cut) || !prompt_image_tokens(&call->prompt))
        return fits;
    launch_without_images(run, call,
                          arena_printf(run->site.arena,
                                       "Its context window of %lld tokens has no room for them. "
                                       "Attach fewer or smaller images.",
                                       (long long)call->window));
    return fit(call, 0);
}

static struct grant prepare(struct run *run, struct call *call)
{
    if (!fit_window(run, call))
        return (struct grant){
            .kind = GRANT_REFUSED,
            .reason = arena_printf(run->site.arena,
                                   "its context window of %lld tokens cannot hold the "
                                   "instructions. Use a model with a larger one.",
                                   (long long)call->window),
        };
    struct grant grant = reserve(run, call);
    if (grant.kind == GRANT_REFUSED && call->request->trim_to_afford && grant.available > 0 &&
        fit(call, affordable_bytes(call, grant.available)))
        grant = reserve(run, call);
    return grant;
}

static void brief_advisor(struct run *run, struct call *call)
{
    struct attempt *attempt = &call->attempt;
    attempt->cwd = call->request->cwd;
    attempt->session = call->request->session;
    attempt->fork_of = call->request->fork_of;
    attempt->allowance = call->charge.amount;

    /* If this cannot be read, earlier turns are charged again, which errs on the side of the cap.
     */
    struct session_record earlier;
    struct error ignored;
    if (attempt->session && calls_find_session(run->site.store, attempt->arena, attempt->session,
                                               &earlier, &ignored) == 0)
        attempt->session_usage = (struct usage){earlier.fresh, earlier.cached, earlier.cache_write,
                                                earlier.visible, earlier.reasoning};
}

struct grant launch_attempt(struct run *run, struct call *call)
{
    open_attempt(run, call);
    bool alone = prompt_bytes(&call->prompt) > LONG_PROMPT_BYTES;
    if (alone)
        reserve_commit(run);
    struct grant grant = prepare(run, call);
    if (alone)
        reserve_commit(run);
    if (grant.kind != GRANT_MADE) {
        forget_attempt(call);
        return grant;
    }
    /* Waiting for money is still waiting for its turn. */
    if (!call->tries++ && call->starved_at)
        start_clock(call);

    struct attempt *attempt = &call->attempt;
    attempt->system_prompt = call->request->prompt.system_prompt;
    attempt->messages = call->fitted.messages;
    attempt->message_count = call->fitted.message_count;
    attempt->effort = call->request->effort;
    attempt->max_output = grant.limit;
    attempt->search = call->search;
    attempt->has_images = prompt_image_tokens(&call->prompt) > 0;
    attempt->avoid = call->avoid;
    attempt->continuation = call->continuation;
    call->phase = PHASE_RESERVED;
    return grant;
}

bool launch_send(struct run *run, struct call *call)
{
    if (run->unsaved) {
        reserve_withdraw(run, call);
        forget_attempt(call);
        call->tries--;
        return false;
    }
    if (call->provider->advisor)
        brief_advisor(run, call);
    call->phase = PHASE_FLYING;
    backend_for(call->provider)->start(run->loop, &call->attempt);
    if (!call->provider->advisor)
        forget_messages(call);
    return true;
}
