#include "engine/retry.h"

#include "catalog/lineage.h"
#include "engine/launch.h"
#include "os/clock.h"
#include "os/random.h"

enum {
    MOST_TRIES = 3,
    MOST_HOPS = 8,
    FIRST_BACKOFF_MS = 500,
    LEAST_EXTRA_ROOM = 4096,
    LEAST_LIMIT = 16, /* the lowest that every wire format accepts */
};

static void add_to_error(struct run *run, struct call *call, const char *sentence)
{
    if (call->answer.error)
        call->answer.error = arena_printf(run->site.arena, "%s%s", call->answer.error, sentence);
}

static const char *after_a_wait(struct run *run, struct call *call)
{
    struct arena *arena = run->site.arena;
    int64_t wait = call->attempt.retry_after_ms;
    if (wait < 0) {
        /* The jitter keeps a panel's copies of one model from all coming back at once. */
        wait = (int64_t)FIRST_BACKOFF_MS << (call->tries - 1);
        wait += (int64_t)(random_bits() % (uint64_t)(wait / 4));
    }
    int64_t now = clock_steady_ms();
    if (wait >= call->deadline_ms - now) {
        if (call->attempt.retry_after_ms >= 0)
            add_to_error(run, call,
                         arena_printf(arena,
                                      " The provider asks for a wait of %.0f s, "
                                      "which is past this call's deadline.",
                                      (double)wait / 1000));
        return NULL;
    }
    call->wake_ms = now + wait + 1; /* the clock is rounded down, and a wait is never cut short */
    return arena_printf(arena, "%s, trying again in %.1f s", status_names[call->attempt.status],
                        (double)wait / 1000);
}

static const char *with_more_room(struct call *call)
{
    int64_t had = call->attempt.max_output, most = call->request->who->max_output;
    int64_t more = had + MAX(had, LEAST_EXTRA_ROOM);
    if (most)
        more = MIN(more, most);
    if (call->had_more_room || more <= had)
        return NULL;
    call->had_more_room = true;
    call->limit = more;
    call->least_limit = MIN(more, had + had / 4 + 1);
    return "it spent its limit on thought, trying again with more room";
}

static const char *with_less_output(struct call *call)
{
    int64_t had = call->attempt.max_output, allowed = call->attempt.allowed_tokens;
    int64_t less = allowed > 0 && allowed < had ? allowed : had / 4;
    if (less < LEAST_LIMIT)
        return NULL;
    call->limit = less;
    call->least_limit = MIN(call->least_limit, less);
    return "trying again with a lower output limit";
}

static const char *with_less_input(struct call *call)
{
    int64_t sent = call->fitted.tokens + call->attempt.max_output;
    int64_t allowed = call->attempt.allowed_tokens;
    /* If the prompt was thought to fit, the count of its tokens is off by some unknown amount. */
    call->window = allowed > 0 && allowed < sent ? allowed : sent / 2;
    return "the prompt was too long, trying again with less";
}

/* A hop goes on with the same reply, so it does not count as a try. */
static const char *next_hop(struct run *run, struct call *call)
{
    if (++call->hops == MOST_HOPS || call->answer.tokens_out >= call->limit)
        return NULL;
    call->continuation = arena_strdup(run->site.arena, call->attempt.continuation);
    call->text_so_far =
        arena_printf(run->site.arena, "%s%s", call->text_so_far, buf_text(&call->attempt.text));
    return "the provider paused, going on";
}

const char *retry_plan(struct run *run, struct call *call)
{
    enum advice advice = call->attempt.advice;
    if (advice == ADVICE_UNKNOWN_MODEL)
        add_to_error(run, call, lineage_advice(run->site.catalog, call->request->who->id));
    if (clock_steady_ms() >= call->deadline_ms || call->request->one_attempt)
        return NULL;
    if (advice == ADVICE_CONTINUE)
        return next_hop(run, call);
    if (advice == ADVICE_NO_SEARCH && !call->hops) {
        call->search = false;
        call->abilities_dropped++;
        return "web search was rejected, trying again without it";
    }
    if (advice == ADVICE_NO_IMAGES) {
        launch_without_images(run, call, call->answer.error);
        call->abilities_dropped++;
        return "the images were rejected, trying again without them";
    }
    if (call->tries >= MOST_TRIES + call->hops + call->abilities_dropped)
        return NULL;

    switch (advice) {
    case ADVICE_RETRY:
        return after_a_wait(run, call);
    case ADVICE_ADJUST:
        call->avoid = call->attempt.avoid;
        return "a parameter was rejected, trying again without it";
    case ADVICE_MORE_ROOM:
        return with_more_room(call);
    case ADVICE_LESS_OUTPUT:
        return with_less_output(call);
    case ADVICE_LESS_INPUT:
        return with_less_input(call);
    default:
        return NULL;
    }
}
