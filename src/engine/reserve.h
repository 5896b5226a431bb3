/* Money is reserved before an attempt is sent, and settled when it ends. */
#ifndef ENGINE_RESERVE_H
#define ENGINE_RESERVE_H

#include "engine/budget.h"
#include "engine/state.h"

struct grant {
    enum {
        GRANT_MADE,    /* the charge is in the ledger: send the attempt with `limit` */
        GRANT_WAIT,    /* calls in flight will probably leave enough when they settle */
        GRANT_REFUSED, /* `reason` says why, and what to do */
    } kind;
    int64_t limit;
    money available;
    const char *reason;
};

/* What the call's next attempt will carry, once its prompt is fitted. */
struct load reserve_load(const struct call *call);

/*
 * Checks both caps and writes the reservation for `call->fitted`, with an output limit from `least`
 * to `wanted`, in one transaction. That is what makes the daily cap hold across processes.
 */
struct grant reserve_attempt(struct run *run, struct call *call, int64_t least, int64_t wanted);

/* Turns a reservation into what the attempt that has ended cost, in memory. */
void reserve_price(struct charge *charge, const struct attempt *attempt);

/* Does that for a call, and adds it to the run's cost. journal_save() then stores the charge. */
void reserve_settle(struct run *run, struct call *call);

#endif
