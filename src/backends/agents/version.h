/* An agent CLI's version. Asking can take seconds, so the answer is kept until its file changes. */
#ifndef BACKENDS_AGENTS_VERSION_H
#define BACKENDS_AGENTS_VERSION_H

#include "backends/agents/seat.h"

/* Sets the advisor's version, and refuses the seat if that is too old or cannot be had. */
bool version_check(struct seat *seat);

#endif
