/* Telling a command that went wrong from a question, before it is paid for and stored. */
#ifndef CLI_MISTYPED_H
#define CLI_MISTYPED_H

#include "base/arena.h"
#include "base/error.h"

/* Fails if the words, which name no command and are NULL-ended, were probably meant to. */
int mistyped_check(struct arena *arena, const char *const *words, struct error *err);

/* The same when a flag is not a question's. `words` are those that came before it. */
int mistyped_check_start(struct arena *arena, const char *const *words, struct error *err);

#endif
