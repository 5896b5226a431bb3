/*
 * ask_session: a question for a read-only copy of a live session. It is ask_agent, with a `source`
 * among the run's inputs: {session_id, agent, cwd} of the original. Every run that is built on such
 * a run carries the same `source`, by which ops/scope.h keeps all of them within the scope.
 */
#ifndef PEERS_FORK_H
#define PEERS_FORK_H

#include "methods/method.h"

extern const struct method method_fork;

#endif
