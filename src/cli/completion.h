/* Shell completions: a script from data/completions/, with the table of commands written in. */
#ifndef CLI_COMPLETION_H
#define CLI_COMPLETION_H

#include "base/arena.h"

/* NULL-ended. */
extern const char *const completion_shells[];

const char *completion_script(struct arena *arena, const char *shell);

#endif
