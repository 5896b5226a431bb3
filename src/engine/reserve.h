/* Money is reserved before an attempt is sent, and settled when it ends. */
#ifndef ENGINE_RESERVE_H
#define ENGINE_RESERVE_H

#include "engine/budget.h"
#include "engine/state.h"

#define RESERVE_UNSAVED "its answer could not be stored."

struct grant {
    enum {
        GRANT_MADE,    /* the charge is written: once it is committed, send with `limit` */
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
 * The transaction is left open, so that the calls of a round share it.
 */
struct grant reserve_attempt(struct run *run, struct call *call, int64_t least, int64_t wanted);

/* Ends that transaction, and says whether there was one. Call it before any wait or other write. */
bool reserve_commit(struct run *run);

/* Takes a reservation out of the run's cost, for an attempt that a failed store keeps back. */
void reserve_withdraw(struct run *run, struct call *call);

/* Turns a reservation into what the attempt that has ended cost, in memory. */
void reserve_price(struct charge *charge, const struct attempt *attempt);

/* Does that for a call, and adds it to the run's cost. journal_save() then stores the charge. */
void reserve_settle(struct run *run, struct call *call);

#endif
