/* The user's live sessions of Claude Code, Codex and Grok. The catalogue's arena owns all of this.
 */
#ifndef PEERS_SESSIONS_H
#define PEERS_SESSIONS_H

#include <sys/types.h>

#include "peers/features.h"

struct live_session {
    const char *id;
    const char *agent; /* "claude", "codex" or "grok" */
    const char *cwd;
    const char *branch, *title; /* or NULL */
    int64_t started_ms, active_ms;
    pid_t holder; /* the process that has it open */
};

/* Who is looking, and so what they may see. It is found afresh for each call. */
struct viewpoint {
    struct catalog *catalog;
    enum session_scope scope;
    const struct live_session *self; /* NULL for the user, and for any other host */
    const char *cwd;                 /* its own session's, else this process's */
};

/* `thread_id` is what Codex sent with the call, or NULL. It fails when sessions are off. */
const struct viewpoint *viewpoint_find(struct catalog *catalog, const char *thread_id,
                                       struct error *err);

/* Whether work in this folder is within its scope. */
bool viewpoint_covers(const struct viewpoint *viewpoint, const char *folder);

/* The others within the scope, the latest active first, as a NULL-ended list. */
const struct live_session **sessions_list(const struct viewpoint *viewpoint);

/* One of those. The refusal of an id outside the scope is the same as of one that is unknown. */
const struct live_session *sessions_find(const struct viewpoint *viewpoint, const char *id,
                                         struct error *err);

#endif
