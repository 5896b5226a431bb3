/* The prompts in data/prompts/. */
#ifndef BASE_TEMPLATE_H
#define BASE_TEMPLATE_H

#include "base/arena.h"

/*
 * The text of data/prompts/NAME.md with each {{key}} filled from the key and value pairs that
 * follow, ended by NULL. Values are put in once and never read again, so they may hold anything. A
 * NULL value is empty. A missing prompt or key is a fault in the program, and aborts.
 */
const char *template_fill(struct arena *arena, const char *name, ...) __attribute__((sentinel));

#endif
