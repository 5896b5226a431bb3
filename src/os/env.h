/* The process's environment, which consult reads and never changes. */
#ifndef OS_ENV_H
#define OS_ENV_H

#include "base/arena.h"

/* NULL when the variable is unset or blank. */
const char *env_get(const char *name);

/* Every variable, as NULL-ended "NAME=value" entries. */
const char *const *env_all(void);

/* The user's home directory, or NULL if they have none. */
const char *env_user_home(struct arena *arena);

/* The working directory, or NULL if it is gone. */
const char *env_cwd(struct arena *arena);

#endif
