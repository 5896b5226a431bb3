/* `consult serve`: MCP on standard input and output. */
#ifndef CLI_SERVE_H
#define CLI_SERVE_H

#include "engine/engine.h"

/*
 * Serves until the end of input or a signal, and returns the exit code. `groups` is --tools, or
 * NULL; `wait_s` is --wait, or negative. If work is stuck when it is time to go, this ends the
 * process instead of returning.
 */
int command_serve(struct engine *engine, const char *groups, double wait_s);

#endif
