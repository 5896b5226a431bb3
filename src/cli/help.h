/* Help, made from the table of commands and their operations' parameters. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

/* Explains one command, or with NULL the whole program. */
void help_print(struct arena *arena, struct console *console, const struct command *command);

#endif
