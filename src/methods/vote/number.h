/* Numbers, however they are written. The arithmetic is exact: 0.333 is not a third. */
#ifndef METHODS_VOTE_NUMBER_H
#define METHODS_VOTE_NUMBER_H

#include "base/arena.h"

/*
 * One spelling for the value of the number that `text` begins with, which may have a sign, a dollar
 * sign, thousands separators, an exponent, a denominator or a percent sign. A whole number is spelt
 * in plain digits. Sets `*rest` to what follows. NULL if there is none, or it has over 18 digits.
 */
const char *number_spell(struct arena *arena, const char *text, const char **rest);

#endif
