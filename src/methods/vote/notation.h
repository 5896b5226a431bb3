/* Simple mathematics in LaTeX or Unicode, rewritten as it would be typed. */
#ifndef METHODS_VOTE_NOTATION_H
#define METHODS_VOTE_NOTATION_H

#include "base/arena.h"

/* The brace that closes the one at `open`, or NULL if there is no such pair. */
const char *notation_closing(const char *open);

/* \frac{1}{2} becomes 1/2, and \sqrt{x} sqrt(x). What it does not know stays as it is. */
const char *notation_plain(struct arena *arena, const char *text);

#endif
