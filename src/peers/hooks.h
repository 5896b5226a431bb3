/* The hooks through which messages reach each agent, as they are written into its hook file. */
#ifndef PEERS_HOOKS_H
#define PEERS_HOOKS_H

#include "base/json.h"

/* How long Claude Code lets a waiter live. A message is kept for far less. */
#define HOOK_WAIT_S (14 * 24 * 3600)

/* In the file, each is {"hooks": {EVENT: [{"hooks": [HANDLER]}]}}. An event may have several. */
struct peer_hook {
    const char *agent; /* "claude", "codex" or "grok" */
    const char *event;
    const char *arguments; /* what follows the program */
    int timeout_s;
    bool rewakes; /* it runs in the background, and can start a turn */
};

/* Ended by a row with no agent. */
extern const struct peer_hook peer_hooks[];

/*
 * The HANDLER, owned by the arena: {"type": "command", "command": LINE, ...}. That shell line runs
 * the consult at `program`, and quietly succeeds once it is gone. `home` is NULL for the default.
 */
json_t *peer_hook_handler(struct arena *arena, const struct peer_hook *hook, const char *program,
                          const char *home);

/* Whether a line is one that peer_hook_handler() made, for any paths and row. NULL is not. */
bool peer_hook_is_ours(const char *command);

#endif
