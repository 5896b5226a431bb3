#include "engine/run.h"

#include "base/hash.h"
#include "engine/call.h"
#include "engine/events.h"
#include "engine/journal.h"
#include "engine/reserve.h"
#include "os/clock.h"

enum {
    TICK_MS = 250,
    LONGEST_WAIT_MS = 100, /* a stop from another thread is only seen between waits */
};

bool answer_is_usable(const struct answer *answer)
{
    return answer && answer->ending == ENDING_FINISHED && answer->text;
}

struct arena *run_arena(struct run *run)
{
    return run->site.arena;
}

const char *run_id(const struct run *run)
{
    return run->record.id;
}

uint64_t run_seed(const struct run *run, const char *purpose)
{
    return hash_text(hash_text(HASH_START, run->record.id), purpose);
}

void run_step(struct run *run)
{
    run->step++;
    run->held_back = 0;
}

bool run_is_halted(const struct run *run)
{
    return run->was_cut_short || run->unsaved;
}

void run_progress(struct run *run, size_t done, size_t total, const char *message)
{
    events_progress(run, done, total, message);
}

void run_shortfall(struct run *run, const char *reason)
{
    buf_separate(&run->shortfall, " ");
    buf_puts(&run->shortfall, reason);
}

struct answer *run_start(struct run *run, const struct request *request)
{
    struct call *call = call_new(run, request);
    *(run->last_call ? &run->last_call->next : &run->first_call) = call;
    run->last_call = call;
    if (!run->first_open)
        run->first_open = call;
    return &call->answer;
}

static void tick(struct run *run)
{
    run->tick_ms = clock_steady_ms();
    journal_tick(run);
    for (const struct call *call = run->first_open; call; call = call->next)
        if (call->phase == PHASE_FLYING)
            events_call_progress(run, call);
}

/* One call's ending can free the slot or the money that an earlier one is waiting for. */
static void advance_all(struct run *run)
{
    if (!run->stop)
        run->stop = (enum stop)atomic_load(run->site.stop);
    for (bool moved = true; moved;) {
        moved = false;
        for (struct call *call = run->first_open; call; call = call->next)
            if (run->stop)
                call_stop(run, call);
            else
                while (call_advance(run, call))
                    moved = true;
        moved |= reserve_commit(run);
    }
}

static void wait_for_news(struct run *run)
{
    int64_t due = MIN(clock_steady_ms() + LONGEST_WAIT_MS, run->tick_ms + TICK_MS);
    for (const struct call *call = run->first_open; call; call = call->next) {
        int64_t call_due = call_due_ms(call);
        due = MIN(due, call_due);
    }
    int64_t wait = due - clock_steady_ms();
    if (run->loop)
        loop_wait(run->loop, MAX(wait, 0));
    else if (wait > 0)
        clock_sleep_ms(wait);
    if (clock_steady_ms() >= run->tick_ms + TICK_MS)
        tick(run);
}

struct answer *run_wait_any(struct run *run)
{
    for (;;) {
        while (run->first_open && run->first_open->delivered)
            run->first_open = run->first_open->next;
        advance_all(run);
        bool outstanding = false;
        for (struct call *call = run->first_open; call; call = call->next) {
            if (call->phase == PHASE_ENDED && !call->delivered) {
                call->delivered = true;
                return &call->answer;
            }
            outstanding = outstanding || call->phase != PHASE_ENDED;
        }
        if (!outstanding)
            return NULL;
        wait_for_news(run);
    }
}

struct answer **run_ask_all(struct run *run, const struct request *requests, size_t count)
{
    struct answer **answers = arena_array(run->site.arena, count, sizeof *answers);
    for (size_t i = 0; i < count; i++)
        answers[i] = run_start(run, &requests[i]);
    while (run_wait_any(run))
        continue;
    return answers;
}

size_t run_ask_first(struct run *run, const struct request *requests, size_t count,
                     struct answer **answers)
{
    /* On a resume, a fallback's stored answer stands: those before it are not tried again. */
    size_t first = 0;
    for (size_t i = count; i-- > 0;) {
        const struct call_record *stored = journal_find(run, &requests[i]);
        first = stored && stored->text ? i : first;
        answers[i] = NULL;
    }
    for (size_t i = first; i < count; i++) {
        answers[i] = *run_ask_all(run, &requests[i], 1);
        if (answer_is_usable(answers[i]))
            return i;
        if (answers[i]->ending == ENDING_STOPPED)
            break;
    }
    return count;
}
