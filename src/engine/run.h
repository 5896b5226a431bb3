/*
 * A run, as a method sees it: one thread of straight-line code that starts calls and waits for
 * them. The engine takes care of limits, retries, money and storage.
 *
 * Resuming is replaying. A call that the store has already finished, with the same step, role, slug
 * and prompt, is answered from there, so a method that is run again from the top with the same
 * inputs pays only for what is missing. A method must therefore depend on nothing but its inputs,
 * its answers and run_seed(), and needs no recovery code.
 */
#ifndef ENGINE_RUN_H
#define ENGINE_RUN_H

#include "engine/prompt.h"

struct run;

struct request {
    const struct panellist *who;
    const char *role; /* "member", "capsule", "synthesis" */
    const char *slug; /* with the role, unique within its step */
    struct prompt prompt;
    const char *effort; /* or NULL */
    int64_t max_output; /* or 0 for the panellist's own budget */

    const char *cwd; /* where an agent CLI reads */

    /* The conversation that it belongs to, or NULL. An agent CLI goes on from where that left off.
     */
    const char *session;

    const char *fork_of; /* or else an agent CLI's session to copy, which is left as it is */
    int64_t remembered;  /* the tokens of either that an agent CLI will read again, if known */

    bool search;      /* let it search the web, if panellist.searches */
    bool one_attempt; /* whatever goes wrong, it is not tried again */

    /* Trim the prompt, rather than go without the call, when the cap has too little left. */
    bool trim_to_afford;

    /* For estimates: how many answers, not yet given, will be added to the prompt. */
    size_t reads;

    /* Set by run_share(). */
    int64_t share;
    money planned;
};

enum ending {
    ENDING_PENDING,
    ENDING_FINISHED, /* `status` says how */
    ENDING_SKIPPED,  /* not made, or not tried again, for lack of money, a key or a store */
    ENDING_STOPPED,  /* the run was cancelled or interrupted first */
};

struct answer {
    const struct request *request; /* NULL in one read back from the store */
    enum ending ending;
    enum status status;
    const char *text; /* when usable */
    const char
        *error; /* when not, or when cut off by more than its own limit: the cause and remedy */
    const char *session; /* for a follow-up: the one that an agent CLI began, or the request's */
    json_t *sources;     /* [{url, title}] that a search led it to cite, or NULL */
    json_t *trimmed;     /* see struct fitted */
    const char *images_left_out; /* why it was not shown the prompt's images, or NULL */
    int64_t latency_ms, tokens_in, tokens_out;
    int64_t searches;  /* how many it made, over all its attempts */
    bool could_search; /* false unless search was on offer and the provider accepted that */
    money cost;        /* of all its attempts */
    bool cost_known;
    bool was_sent;
};

/* Only a whole reply, or one that reached its length limit with text, may be used or counted. */
bool answer_is_usable(const struct answer *answer);

/* Requests, answers and whatever else a method needs live here until the run ends. */
struct arena *run_arena(struct run *run);
const char *run_id(const struct run *run);

/* The same each time the run is replayed: for shuffles. */
uint64_t run_seed(const struct run *run, const char *purpose);

/*
 * Begins the next step, once every call has been waited for. On a resume only the failures of the
 * last step that was begun are tried again, since later steps were built on the others.
 */
void run_step(struct run *run);

/* Queues a call. The request must outlive the run. The answer is filled in by run_wait_any(). */
struct answer *run_start(struct run *run, const struct request *request);

/* Waits for a call to end and returns its answer, already stored. NULL when none is outstanding. */
struct answer *run_wait_any(struct run *run);

/* Starts them all, waits for everything outstanding, and gives their answers in the same order. */
struct answer **run_ask_all(struct run *run, const struct request *requests, size_t count);

/*
 * Asks each in turn until one gives a usable answer, and returns its index, or `count` if none
 * does. `answers` gets one entry for each request, NULL for those that were not needed.
 */
size_t run_ask_first(struct run *run, const struct request *requests, size_t count,
                     struct answer **answers);

/* Whether a stop or a failed store has cut the run short, so that it is no use to ask for more. */
bool run_is_halted(const struct run *run);

/* Tells whoever is watching how far the method has come: "Round 2 of 3". */
void run_progress(struct run *run, size_t done, size_t total, const char *message);

/* Records why the result is less than was asked for. Reasons add up, as sentences. */
void run_shortfall(struct run *run, const char *reason);

#endif
