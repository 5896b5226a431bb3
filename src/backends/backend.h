/*
 * How the engine talks to any kind of panellist. A back end makes one attempt and reports what
 * happened: a failure is an ordinary ending. Retries, deadlines, money and storage are the
 * engine's. Nothing here blocks; progress is made inside loop_wait().
 */
#ifndef BACKENDS_BACKEND_H
#define BACKENDS_BACKEND_H

#include "base/buf.h"
#include "catalog/panellist.h"
#include "net/loop.h"

/* A reply larger than this is refused. */
#define REPLY_LIMIT (16 * MIB)

enum status {
    STATUS_OK,
    STATUS_TRUNCATED, /* it reached its length limit, with text */
    STATUS_EMPTY,
    STATUS_REFUSED,
    STATUS_CONTENT_FILTERED,
    STATUS_RATE_LIMITED,
    STATUS_TIMEOUT,
    STATUS_MALFORMED,
    STATUS_ERROR,
};

/* By value ("OK", "RATE_LIMITED"), and NULL-ended. */
extern const char *const status_names[];

/* What might make another attempt succeed. */
enum advice {
    ADVICE_NONE,          /* nothing: it succeeded, or will fail the same way */
    ADVICE_RETRY,         /* the fault may pass: wait `retry_after_ms` if it is 0 or more */
    ADVICE_ADJUST,        /* an optional parameter was rejected: try again with the new `avoid` */
    ADVICE_NO_SEARCH,     /* the search tool was rejected: try again without it */
    ADVICE_NO_IMAGES,     /* likewise the images */
    ADVICE_MORE_ROOM,     /* the whole output limit went on thought */
    ADVICE_LESS_OUTPUT,   /* the output limit was too high: `allowed_tokens`, or 0 if not told */
    ADVICE_LESS_INPUT,    /* the prompt overran the window: `allowed_tokens`, or 0 if not told */
    ADVICE_CONTINUE,      /* the provider paused, with status TRUNCATED: send `continuation` */
    ADVICE_UNKNOWN_MODEL, /* the provider has no such model, so the engine may name a successor */
};

enum billing {
    BILLING_NONE,     /* never sent, or refused outright: it cost nothing */
    BILLING_UNKNOWN,  /* the model may have worked, and no final usage came */
    BILLING_REPORTED, /* `usage` is final */
};

struct image {
    const char *media_type;
    const char *data; /* in base64 */
    int64_t tokens;   /* an estimate that errs high */
};

struct message {
    bool from_model; /* an earlier turn of the model's, not the user's */
    const char *text;
    size_t shared; /* how many leading bytes other calls repeat, and so are worth caching */
    const struct image *images; /* sent ahead of the text */
    size_t image_count;
};

struct attempt {
    /* Set by the engine, and valid until stop(). */
    struct arena *arena; /* lives as long as the attempt: strings below are taken from it */
    const struct panellist *who;
    const struct provider *provider;
    const char *system_prompt;      /* or NULL */
    const struct message *messages; /* valid only during start(), but for an agent CLI */
    size_t message_count;
    const char *effort; /* low, medium, high or NULL */
    int64_t max_output; /* always sent, but to an agent CLI, which takes none */
    bool search;        /* offer the provider's web search tool */
    bool has_images;    /* one of the messages has or, for measure(), will have */

    /* For an agent CLI. With a session, `messages` is the new turn alone. */
    const char *cwd;            /* where it reads */
    const char *session;        /* the one to go on with, or NULL */
    const char *fork_of;        /* or else one to copy and leave as it is, or NULL */
    struct usage session_usage; /* what `session` has been charged, for a CLI that reports totals */
    money allowance;            /* what is reserved, for a CLI that can be held to it; or 0 */
    struct work *work;          /* NULL unless it may change files: see agents/worker.h */

    /* Carried by the engine from one attempt of a call to the next, and opaque to it. */
    unsigned avoid;
    const char *continuation;

    /* Kept current by the back end, since the engine may stop the attempt at any time. */
    struct buf text;          /* the answer so far, without thinking; the engine releases it */
    size_t thought_bytes;     /* how much thinking has streamed */
    int64_t heard_ms;         /* clock_steady_ms() of the last bytes received, or 0 before any */
    const char *session_id;   /* an agent CLI's, once it is known */
    const char *served_model; /* the provider's own name for what answered, or NULL */
    const char *activity;     /* what an agent CLI last did, in a short line: "reading src/a.c" */
    unsigned activities;      /* how many times that has been set */
    enum billing billing;
    struct usage usage;
    int64_t searches; /* how many the provider charges for */
    json_t *cited;    /* an object from each source's URL to its title, or NULL */
    bool has_cost;    /* the provider stated what it charged: `cost` */
    money cost;

    /* Set by the back end when the attempt ends. */
    bool done;
    enum status status;
    const char *error; /* cause and remedy, unless the status is OK or TRUNCATED */
    enum advice advice;
    int64_t retry_after_ms;
    int64_t allowed_tokens;
    int64_t window; /* what measure() found, or 0 */
    bool blind;     /* measure() was told that the model takes no images */

    void *state; /* the back end's own */
};

struct backend {
    /* Begins the attempt, which may be `done` at once. */
    void (*start)(struct loop *loop, struct attempt *attempt);

    /*
     * Begins a free attempt, with no messages, that finds the context window that the server has
     * really loaded. One that cannot tell is `done` with a `window` of 0. NULL if none ever can.
     */
    void (*measure)(struct loop *loop, struct attempt *attempt);

    /* Closes whatever is open. Called once for every attempt, begun or not, done or not. */
    void (*stop)(struct attempt *attempt);
};

const struct backend *backend_for(const struct provider *provider);

#endif
