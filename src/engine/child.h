/* A run as a step of another. It has its own id and answers, and its parent's thread, cap and stop.
 */
#ifndef ENGINE_CHILD_H
#define ENGINE_CHILD_H

#include "engine/run.h"
#include "store/runs.h"

struct child {
    struct run_record record;
    json_t *outcome; /* with `error` if it failed, and `partial_reason` if it fell short */
};

/* `number` counts from 1. */
const char *run_child_id(struct arena *arena, const char *parent_id, int number);

/*
 * Runs the parent's next child to its end. On a resume, a child that a later one was built on
 * stands as it is, and the last is taken up where it stopped. Fails only if the store does.
 */
int run_child(struct run *parent, const char *tool, json_t *inputs,
              int (*execute)(struct run *, const json_t *inputs, json_t *outcome, struct error *),
              struct child *child, struct error *err);

#endif
