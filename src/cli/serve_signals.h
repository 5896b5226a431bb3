/* How a server is told to end. Every function here belongs to the main thread. */
#ifndef CLI_SERVE_SIGNALS_H
#define CLI_SERVE_SIGNALS_H

#include "base/error.h"

/*
 * From now on SIGINT, SIGTERM and SIGHUP act as serve_signals_leave(). Returns a descriptor that
 * is readable from then on, or -1.
 */
int serve_signals_catch(struct error *err);

/* Returns once it is time to leave. */
void serve_signals_wait(void);

/*
 * Gives the process a second in which to end, and then ends it. What is still stuck is left behind:
 * a run whose process has gone is resumable too.
 */
void serve_signals_leave(void);

#endif
