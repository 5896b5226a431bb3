/*
 * A process that waits to wake a session. There is one for each session: a new one relieves the one
 * before it, which finds that out within a moment.
 */
#ifndef PEERS_VIGIL_H
#define PEERS_VIGIL_H

#include <stdbool.h>

#include "base/arena.h"

struct vigil;

/* `name` stands for the session, and must do as a file's. NULL if the home is not writable. */
struct vigil *vigil_begin(struct arena *arena, const char *home, const char *name);

/* Whether a living process waits under that name. */
bool vigil_is_kept(struct arena *arena, const char *home, const char *name);

/* Sleeps for a moment. False once this process has been relieved, or messages are turned off. */
bool vigil_pause(struct vigil *vigil);

#endif
