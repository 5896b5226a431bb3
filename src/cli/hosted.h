/* consult as Pi's extension starts it: one request on stdin, and then lines of JSON both ways. */
#ifndef CLI_HOSTED_H
#define CLI_HOSTED_H

#include "cli/cli.h"

/* Gives the exit code. docs/pi.md has the protocol. */
int hosted_serve(struct cli *cli);

#endif
