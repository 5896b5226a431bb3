/* Who started whom: what os/keeper.c needs of each system. See ancestry_SYSTEM.c. */
#ifndef OS_ANCESTRY_H
#define OS_ANCESTRY_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/arena.h"

/* A path that runs this same program. */
const char *ancestry_own_program(struct arena *arena);

/* Makes this process known as a keeper and, where the system allows, the parent of its orphans. */
void ancestry_become_keeper(void);

/* Also sets `parent`, to 0 if the process cannot be seen. */
bool ancestry_is_keeper(pid_t pid, pid_t *parent);

/* Kills at least this process's own children, and returns how many of those there were. */
int ancestry_kill_descendants(void);

/* Kills the other processes, but for keepers, that have this "NAME=value". Returns how many. */
int ancestry_kill_marked(const char *mark);

#endif
