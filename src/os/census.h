/*
 * Looking at the user's other processes, without touching them. See census_SYSTEM.c. A process
 * that has ended, or that belongs to someone else, is not seen.
 */
#ifndef OS_CENSUS_H
#define OS_CENSUS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/json.h"

struct census_entry {
    pid_t pid, parent;
    const char *name; /* of its program, perhaps cut short */
    int64_t started_ms;

    /* On Linux, the clock tick at which it began, which no change of the date moves. Else NULL. */
    const char *start_tick;
};

/* False if it cannot be seen. */
bool census_look(struct arena *arena, pid_t pid, struct census_entry *entry);

/* The ids of the processes whose names begin so, as the arena's array of integers. */
json_t *census_named(struct arena *arena, const char *prefix);

/* The resolved paths of the files that it has open, as a NULL-ended list. */
const char **census_open_files(struct arena *arena, pid_t pid);

/* The file that is its standard input, and its working directory. Either may be NULL. */
const char *census_input(struct arena *arena, pid_t pid);
const char *census_cwd(struct arena *arena, pid_t pid);

#endif
