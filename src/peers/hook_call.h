/* One run of a hook. It has no failures: whatever is wrong, the answer is that there is no mail. */
#ifndef PEERS_HOOK_CALL_H
#define PEERS_HOOK_CALL_H

#include "peers/mailbox.h"

struct hook_call {
    struct arena *arena;
    const char *home;
    const char *agent, *moment; /* the words of a row of peer_hooks */
    const char *session;        /* for `codex wait`, which no host runs; else NULL */
    int input;                  /* where the host writes its event */
};

/* Exactly one of `reply` and `alarm` is set. */
struct hook_answer {
    const json_t *reply; /* for standard output */
    const char *alarm;   /* for standard error, with HOOK_ALARM_CODE: it starts a turn */
    struct mailbox mailbox;
    const struct delivery *delivery; /* to be put back if the host cannot be told */
};

#define HOOK_ALARM_CODE 2

/* NULL if there is nothing to say. Only the moment "wait" takes more than a second or two. */
const struct hook_answer *hook_answer(const struct hook_call *call);

#endif
