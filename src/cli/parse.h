/* From the words that were typed to a command and its arguments. */
#ifndef CLI_PARSE_H
#define CLI_PARSE_H

#include "cli/command.h"

#define STDIN_LIMIT (16 * MIB)

#define PARSE_NO_KEYS                                                                             \
    "A key never goes on the command line, where other users and the shell's history see it. If " \
    "you put one there, rotate it at its provider."

struct request {
    const struct command *command;
    bool is_named; /* false for a bare question */
    bool json, help, version;
    const char **rest; /* what was typed, less the command's name and the three flags above */
};

/* Finds the command in `argv`, which is NULL-ended and leaves out the program's name. */
struct request parse_request(struct arena *arena, const char *const *argv);

/* The request's arguments, owned by the arena. It reads stdin if a word asks for that. */
json_t *parse_arguments(struct arena *arena, const struct request *request, struct error *err);

/* All of stdin as text, which must not be blank. */
const char *parse_stdin(struct arena *arena, struct error *err);

#endif
