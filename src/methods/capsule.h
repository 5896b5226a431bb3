/* A capsule is an answer in about 200 tokens of JSON, which the model writes at the answer's end.
 */
#ifndef METHODS_CAPSULE_H
#define METHODS_CAPSULE_H

#include "base/json.h"

/* "decision", "research" and "review", NULL-ended. */
extern const char *const capsule_kinds[];

/* The form of a kind, as it is shown to models. */
const char *capsule_form(struct arena *arena, const char *kind);

/*
 * The capsule in a model's text, checked item by item and cut to size, or NULL if there is none
 * that says anything. `prose`, unless NULL, is set to the rest of the text. The arena owns both.
 */
json_t *capsule_read(struct arena *arena, const char *kind, const char *text, const char **prose);

/* A list with a line for each field that says something. */
const char *capsule_as_markdown(struct arena *arena, const json_t *capsule);

#endif
