/* What other commands borrow from `consult keys`. */
#ifndef CLI_COMMAND_KEYS_H
#define CLI_COMMAND_KEYS_H

#include "cli/cli.h"

/* Stores a key, says what was done, and gives the exit code. */
int command_keys_store(struct cli *cli, const char *provider, const char *key);

#endif
