/* The agents' own hook files, which hold our hooks for as long as messages are on. */
#ifndef SETUP_HOOK_FILES_H
#define SETUP_HOOK_FILES_H

#include "setup/tour.h"

/* Whether any agent that has live sessions is on this machine. */
bool hook_files_have_an_agent(struct arena *arena);

/*
 * Each adds to the `hooks` of the tour's result, which has rows like its `hosts`. The first puts
 * the hooks in for the tour's agents, and the second takes them out, for those or for all.
 */
void hook_files_add(struct tour *tour);
void hook_files_remove(struct tour *tour, bool for_all);

/* For `doctor`: whether the hooks are there if they are `wanted`, and gone if not. */
void hook_files_check(const struct catalog *catalog, bool wanted, json_t *checks);

#endif
