/* Turning sessions, messages and tasks on and off, which is for the user alone. */
#ifndef SETUP_SWITCHES_H
#define SETUP_SWITCHES_H

#include "peers/features.h"
#include "setup/document.h"

/* The names of the three settings, NULL-ended. */
extern const char *const switch_names[];

/*
 * Checks a change of the settings from `before` to `after`, each with every layer merged. It
 * refuses a wish for messages without sessions, and anything that an agent would turn on or widen.
 */
int switches_check(const json_t *before, const json_t *after, bool wants_messages,
                   struct error *err);

/* What `settings` have turned on. */
struct peer_features switches_read(const json_t *settings);

/* A copy of `settings`, owned by the arena, with `changes` over it. */
json_t *switches_overlay(struct arena *arena, const json_t *settings, const json_t *changes);

/* Whether a change would leave `messages` set, to come back unasked along with sessions. */
bool switches_strand_messages(const json_t *before, const json_t *after);

/*
 * Checks `wishes` ({setting: value}) and, unless it is a dry run, writes them to config.json, for
 * which the caller holds the lock. The catalogue's settings follow either way. The `switches` of
 * `result` is {sessions, messages, tasks, file, changes, undecided}: the last names those that the
 * user could be asked about.
 */
int switches_set(struct catalog *catalog, const json_t *wishes, bool dry_run, json_t *result,
                 struct error *err);

#endif
