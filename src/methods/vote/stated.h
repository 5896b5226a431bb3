/* Finding the short answer that a reply states. */
#ifndef METHODS_VOTE_STATED_H
#define METHODS_VOTE_STATED_H

#include "base/json.h"

/* Anything longer is an essay, which code cannot compare. */
#define STATED_LIMIT 2000

/*
 * The answer as the model wrote it: in a JSON `answer`, on an answer line, in \boxed{} or <answer>,
 * as a capsule's position, after a closing "the answer is", or as the whole of a short reply. NULL
 * if there is none, or if it only says that it does not know.
 */
const char *stated_answer(struct arena *arena, const char *reply);

/* A JSON value as an answer: a string's own text, and anything else as JSON. NULL for null. */
const char *stated_value(struct arena *arena, const json_t *value);

#endif
