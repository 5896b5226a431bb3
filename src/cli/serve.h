/* `consult serve`: MCP on standard input and output, or the tools over HTTP. */
#ifndef CLI_SERVE_H
#define CLI_SERVE_H

#include "cli/cli.h"

/*
 * Serves until the end of input or a signal, and returns the exit code. `groups` is --tools, or
 * NULL; `wait_s` is --wait, or negative. If work is stuck when it is time to go, this ends the
 * process instead of returning.
 */
int command_serve(struct engine *engine, const char *groups, double wait_s);

/* The same with --http, whose value is `where`. Only a signal ends it. */
int command_serve_http(struct cli *cli, const char *where, const char *groups, double wait_s);

#endif
