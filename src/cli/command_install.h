/* For other commands whose results hold what install's does. */
#ifndef CLI_COMMAND_INSTALL_H
#define CLI_COMMAND_INSTALL_H

#include "cli/cli.h"

/* What became of each hook file, and which agents to restart. */
void command_install_print_hooks(struct cli *cli, const json_t *result);

/* As cli_present(), but it fails if a file was left alone, which a script must be able to tell. */
int command_install_present(struct cli *cli, const struct op *op, const json_t *result,
                            void (*render)(struct cli *cli, const json_t *result));

#endif
