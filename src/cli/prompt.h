/* Asking the person at the terminal. Questions go to stderr, and answers come from stdin. */
#ifndef CLI_PROMPT_H
#define CLI_PROMPT_H

#include "cli/cli.h"

/* Whether someone is there to see a question and answer it. */
bool prompt_is_possible(const struct cli *cli);

/* A bare Enter is yes. The end of input, or a signal, is no. */
bool prompt_agrees(struct cli *cli, const char *question);

/*
 * One of the NULL-ended `choices`, asking until it gets one. A bare Enter, or "no", is the first,
 * and "yes" is the second. NULL at the end of input, or after a signal.
 */
const char *prompt_choice(struct cli *cli, const char *question, const char *const *choices);

/* A line typed at the terminal on stdin, without echo. NULL if a signal came first. */
const char *prompt_secret(struct cli *cli, const char *question);

#endif
