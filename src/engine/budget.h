/*
 * Planning a run's money. An estimate is what a run typically costs, and decides whether it starts.
 * A reservation is the most that an attempt can cost, and is what makes the cap hold.
 */
#ifndef ENGINE_BUDGET_H
#define ENGINE_BUDGET_H

#include "engine/run.h"

enum {
    BYTES_PER_TOKEN = 4, /* typically; a reservation allows for a token in every byte */
    USEFUL_OUTPUT = 512, /* an output limit is not lowered below this to save money */
};

/* The output limit that a request gets when money is no object. */
int64_t budget_wanted(const struct request *request);

money budget_typical(const struct request *request);

/* Whether the request is sent with its provider's search tool. */
bool budget_offers_search(const struct request *request);

/* What an attempt's price depends on, apart from its output. */
struct load {
    const struct panellist *who;
    size_t bytes;       /* of its prompt, with BYTES_PER_TOKEN for each token of an image */
    bool search;        /* it is offered the tool */
    int64_t remembered; /* see struct request */
};

/* The reservation, with an output limit. */
money budget_worst(struct load load, int64_t limit);

/* The highest limit, up to `wanted`, whose reservation is within `available`. It may be 0. */
int64_t budget_limit_within(struct load load, int64_t wanted, money available);

/*
 * Whether to go ahead with the calls that a method expects to make. A dry run, or one whose
 * estimate passes a cap, does not: it gains the estimate and a shortfall, and its method returns.
 */
bool run_afford(struct run *run, const struct request *expected, size_t count);

/*
 * For a method that could go on or could wind up: whether the first `now` requests, in the current
 * step, and the rest after them, typically fit in what is left. If not, `*reason` is a clause that
 * says which cap and what to do. A step that an earlier sitting began is always gone on with.
 */
bool run_can_go_on(struct run *run, const struct request *expected, size_t now, size_t count,
                   const char **reason);

/*
 * Shares out what is left between the first `now` requests, which the current step is about to
 * start, and the rest, whose part is held back until the next step. All get the same output limit:
 * the highest that lets their reservations fit together.
 */
void run_share(struct run *run, struct request *requests, size_t now, size_t count);

/* What the run may still reserve under both caps, and in `remedy` how to raise the tighter one. */
int run_money_left(struct run *run, money *left, const char **remedy, struct error *err);

#endif
