/* The tools that consult replaces. They are known by what they run, whatever the entry's name. */
#ifndef SETUP_PREDECESSOR_H
#define SETUP_PREDECESSOR_H

#include "base/json.h"

/* The tool that a command and its arguments start, or NULL. */
const char *predecessor_of_command(struct arena *arena, const char *const *words);

/* "pi-consult" if that is what a source in Pi's settings (or NULL) names, else NULL. */
const char *predecessor_of_package(struct arena *arena, const char *source);

/* The tool among the `packages` and `extensions` of Pi's settings, or NULL. */
const char *predecessor_in_packages(struct arena *arena, const json_t *settings);

#endif
