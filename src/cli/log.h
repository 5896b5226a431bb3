/* A server's log on stderr, at the level that CONSULT_LOG_LEVEL names. Unset, there is none. */
#ifndef CLI_LOG_H
#define CLI_LOG_H

#include "cli/cli.h"

/* To be called before the first job. A level that it does not know is reported, and ignored. */
void log_start(struct cli *cli);

#endif
