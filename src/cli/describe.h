/* The tables of commands and operations as JSON, from which the manual's pages are generated. */
#ifndef CLI_DESCRIBE_H
#define CLI_DESCRIBE_H

#include "cli/command.h"

/* The arena owns both results. */
json_t *describe_command(struct arena *arena, const struct command *command);

/* {version, commands, operations} */
json_t *describe_program(struct arena *arena);

#endif
