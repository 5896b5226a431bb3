/* What the user has turned on, of the ways in which agents work together. All begin off. */
#ifndef PEERS_FEATURES_H
#define PEERS_FEATURES_H

#include "catalog/catalog.h"

enum session_scope {
    SCOPE_OFF,
    SCOPE_REPO, /* the caller's repository, with its worktrees */
    SCOPE_MACHINE,
};

/* By value, and NULL-ended. */
extern const char *const session_scope_names[];

struct peer_features {
    enum session_scope sessions;
    bool messages; /* never without sessions */
    bool tasks;
};

struct peer_features peer_features(const struct catalog *catalog);

#endif
