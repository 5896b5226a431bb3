/* Conversations. One is known only in the project where it began, as its passages were. */
#ifndef STORE_CONVERSATIONS_H
#define STORE_CONVERSATIONS_H

#include "base/json.h"
#include "store/store.h"

int conversations_insert(struct store *store, const char *id, const char *project,
                         struct error *err);

/*
 * The project's conversations that have an answer, latest first; or with an `id`, that one alone.
 * A NULL `project` means every one. Each is {id, project, ended, messages, title, updated_ms,
 * answered_run_id, latest_run_id}: the last turn that was answered, and the last that was begun.
 */
json_t *conversations_select(struct store *store, struct arena *arena, const char *project,
                             const char *id, struct error *err);

/* That one row. A conversation that the project does not have is an ERROR_INVALID_INPUT. */
json_t *conversations_find(struct store *store, struct arena *arena, const char *project,
                           const char *id, struct error *err);

/* Fails if the run is a turn that its conversation has moved on from, by a later answer or its end.
 */
int conversations_check_turn(struct store *store, const char *run_id, struct error *err);

int conversations_end(struct store *store, const char *id, struct error *err);

#endif
