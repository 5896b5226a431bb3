/* Where agent CLIs are: on PATH, or where they were when `consult install` last ran. */
#ifndef BACKENDS_AGENTS_PLACES_H
#define BACKENDS_AGENTS_PLACES_H

#include "backends/agents/seat.h"

/* Gives the seat its program and first environment, or refuses it. */
bool places_find(struct seat *seat);

/* One of the variables that move an agent's settings: ours, else as recorded, else NULL. */
const char *places_variable(struct catalog *catalog, const char *agent, const char *name);

/* See agents_record_places(). */
int places_record(struct catalog *catalog, struct error *err);

#endif
