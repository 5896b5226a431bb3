#include "engine/reserve.h"

#include <string.h>

#include "catalog/advisor.h"
#include "engine/trace.h"
#include "os/clock.h"

struct load reserve_load(const struct call *call)
{
    /* A turn that paused in its searches is sent back whole, and is read as input. */
    size_t resent = call->search && call->continuation ? strlen(call->continuation) : 0;
    size_t images = (size_t)prompt_image_tokens(&call->prompt) * BYTES_PER_TOKEN;
    return (struct load){call->request->who, call->fitted.bytes + images + resent, call->search,
                         call->request->remembered};
}

/* A retry or a helper may not take what was shared out to calls that are still queued. */
static money promised_to_others(const struct run *run, const struct call *call)
{
    money promised = run->held_back;
    if (call->request->planned && !call->tries)
        return promised;
    for (const struct call *other = run->first_open; other; other = other->next)
        if (other != call && other->phase != PHASE_ENDED && !other->tries)
            promised += other->request->planned;
    return promised;
}

static bool money_may_come_back(const struct run *run)
{
    for (const struct call *call = run->first_open; call; call = call->next)
        if ((call->phase == PHASE_RESERVED || call->phase == PHASE_FLYING) && call->charge.amount)
            return true;
    return false;
}

static int write_charge(struct run *run, struct call *call, int64_t limit, struct error *err)
{
    int64_t now = clock_wall_ms();
    if (!call->record.id) {
        call->record.started_ms = now;
        if (calls_save(run->site.store, run->record.id, &call->record, err) < 0)
            return -1;
    }
    call->charge = (struct charge){
        .run_id = run->record.id,
        .call_id = call->record.id,
        .model_id = call->request->who->id,
        .day = clock_day(run->site.arena, now),
        .started_ms = now,
        .amount = budget_worst(reserve_load(call), limit),
    };
    call->charge.known = call->charge.amount == 0;
    return ledger_reserve(run->site.store, &call->charge, err);
}

static int explain_refusal(struct run *run, const struct call *call, int64_t least,
                           struct grant *grant, struct error *err)
{
    struct arena *arena = run->site.arena;
    money left;
    const char *remedy;
    if (run_money_left(run, &left, &remedy, err) < 0)
        return -1;
    money needed = budget_worst(reserve_load(call), least);
    money promised = promised_to_others(run, call);
    grant->reason =
        arena_printf(arena, "it could cost %s%s, and %s", money_format(arena, needed),
                     promised ? arena_printf(arena, " beside the %s kept for other calls",
                                             money_format(arena, promised))
                              : "",
                     remedy);
    return 0;
}

static int decide(struct run *run, struct call *call, int64_t least, int64_t wanted,
                  struct grant *grant, struct error *err)
{
    money left;
    if (run_money_left(run, &left, NULL, err) < 0)
        return -1;
    grant->available = left - promised_to_others(run, call);
    grant->limit = budget_limit_within(reserve_load(call), wanted, grant->available);

    /* A first attempt waits for its full share, so that no member is given less than the others. */
    if (grant->limit < (call->tries ? least : wanted) && money_may_come_back(run)) {
        grant->kind = GRANT_WAIT;
        return 0;
    }
    grant->kind = grant->limit < least ? GRANT_REFUSED : GRANT_MADE;
    if (grant->kind == GRANT_REFUSED)
        return explain_refusal(run, call, least, grant, err);
    return write_charge(run, call, grant->limit, err);
}

static void end_transaction(struct run *run, int status, struct error *err)
{
    run->reserving = false;
    if (store_end(run->site.store, status, err) < 0)
        run_lose_store(run, err);
}

bool reserve_commit(struct run *run)
{
    struct error err;
    bool was_open = run->reserving;
    if (was_open)
        end_transaction(run, 0, &err);
    return was_open;
}

void reserve_withdraw(struct run *run, struct call *call)
{
    run->record.cost -= call->charge.amount;
    call->charge.id = 0;
}

struct grant reserve_attempt(struct run *run, struct call *call, int64_t least, int64_t wanted)
{
    struct grant grant = {0};
    struct error err;
    if (!run->unsaved) {
        run->reserving = run->reserving || store_begin(run->site.store, &err) == 0;
        if (!run->reserving || decide(run, call, least, wanted, &grant, &err) < 0)
            end_transaction(run, -1, &err);
    }
    if (run->unsaved) {
        call->charge.id = 0;
        return (struct grant){.kind = GRANT_REFUSED, .reason = RESERVE_UNSAVED};
    }
    if (grant.kind == GRANT_MADE)
        run->record.cost += call->charge.amount;
    return grant;
}

void reserve_price(struct charge *charge, const struct attempt *attempt)
{
    const struct panellist *who = attempt->who;
    charge->searches =
        MAX(attempt->searches, who->search.always && attempt->billing != BILLING_NONE);

    /* With no report of what was used, the reservation is the only safe figure, and it stays. */
    const struct advisor *advisor = attempt->provider->advisor;
    bool is_free = (attempt->billing == BILLING_NONE && !attempt->has_cost) ||
                   (advisor && advisor->access == ACCESS_SIGNED_IN);
    if (attempt->has_cost || is_free) {
        charge->amount = is_free ? 0 : attempt->cost;
        charge->known = true;
    } else if (attempt->billing == BILLING_REPORTED) {
        charge->amount =
            price_of(&who->price, &attempt->usage) + search_fees(&who->search, charge->searches);
        charge->known = who->price.known;
    }
    charge->fresh = attempt->usage.fresh;
    charge->cached = attempt->usage.cached;
    charge->cache_write = attempt->usage.cache_write;
    charge->visible = attempt->usage.visible;
    charge->reasoning = attempt->usage.reasoning;
}

void reserve_settle(struct run *run, struct call *call)
{
    const struct attempt *attempt = &call->attempt;
    struct charge *charge = &call->charge;
    money reserved = charge->amount;
    reserve_price(charge, attempt);
    trace_attempt(run, call);

    call->answer.tokens_in += usage_input(&attempt->usage);
    call->answer.tokens_out += usage_output(&attempt->usage);
    call->answer.searches += charge->searches;
    call->answer.cost += charge->amount;
    call->answer.cost_known = call->answer.cost_known && charge->known;
    run->record.cost += charge->amount - reserved;
    run->record.cost_known = run->record.cost_known && charge->known;
    run->settlements++;
}
