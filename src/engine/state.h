/* For the engine's own files: what a run and its calls are made of. */
#ifndef ENGINE_STATE_H
#define ENGINE_STATE_H

#include "catalog/secrets.h"
#include "engine/lifecycle.h"
#include "store/calls.h"
#include "store/ledger.h"
#include "telemetry/span.h"

enum phase {
    PHASE_QUEUED,    /* for one of its provider's slots */
    PHASE_MEASURING, /* the server is being asked for its context window */
    PHASE_READY,     /* for an attempt, once `wake_ms` has come and there is money */
    PHASE_RESERVED,  /* its charge is written, and it leaves once that is committed */
    PHASE_FLYING,
    PHASE_ENDED,
};

struct call {
    struct call *next;
    int number; /* in events */
    const struct request *request;
    const struct provider *provider;
    struct call_record record;
    struct answer answer;
    enum phase phase;
    bool has_slot, delivered;
    struct span *span; /* NULL unless the run is traced */

    /* Steady-clock times. One deadline covers every attempt, from when the call got its turn. */
    int64_t began_ms, deadline_ms, wake_ms;
    int64_t timeout_ms;

    /* What the next attempt will be sent with. */
    struct prompt prompt;       /* the request's, less any images that it cannot be shown */
    int64_t limit, least_limit; /* the output limit wanted, and the lowest worth sending */
    int64_t window;
    bool cuts_silently; /* the window was measured, since the server would not say it was passed */
    unsigned avoid;
    const char *continuation;
    const char *text_so_far; /* from the hops before it */
    json_t *cited;           /* likewise: see struct attempt */
    bool search;             /* offer the tool */
    int tries, hops;
    int abilities_dropped; /* each earns another try */
    bool had_more_room, lowered_for_money;

    /* `run->settlements` when it last found no money, plus one. It waits for that to change. */
    uint64_t starved_at;

    /* The attempt in flight. */
    struct attempt attempt;
    struct fitted fitted;
    struct arena *fitting; /* holds the fitted prompt, or is NULL once that has been let go */
    struct charge charge;
    size_t drafted_bytes;
    unsigned activities_shown;
};

struct run {
    struct run_site site;
    struct run_record record; /* its cost is kept current */
    struct caps caps;
    struct secrets secrets;
    struct lock *lock;
    int log_fd;
    struct span *span; /* NULL unless it is traced */
    struct loop *loop; /* made for the first attempt */
    int64_t resumed_ms, earlier_wall_ms, tick_ms;

    struct call_records journal; /* what earlier sittings of this run did */
    struct call *first_call, *last_call;
    struct call *first_open; /* every call before this one has been delivered */
    int call_count, child_count;
    struct run *parent; /* or NULL */
    struct run *first_child, *next_sibling;
    bool was_cut_short; /* by a stop, in a call or in a child */
    int64_t step;

    money held_back; /* for a later step */
    uint64_t settlements;
    bool reserving; /* a transaction is open, for reserve_commit() to end */

    enum stop stop;
    const char *unsaved; /* why the store failed, after which no call starts */
    struct buf shortfall;
    json_t *estimate; /* fields for the result of a run that called nobody */
};

/* Begins a run whose `record` has its id, tool and place among other runs. */
struct run *run_create(const struct run_site *site, struct run_record record, json_t *inputs,
                       const struct caps *caps, struct error *err);

/* Notes that the store has failed. */
void run_lose_store(struct run *run, const struct error *err);

int64_t run_wall_ms(const struct run *run);

#endif
