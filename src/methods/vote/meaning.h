/*
 * Whether two short answers say the same. Where code cannot be sure, they differ: that costs one
 * more call, whereas a false agreement ends the vote.
 */
#ifndef METHODS_VOTE_MEANING_H
#define METHODS_VOTE_MEANING_H

#include "base/arena.h"

/*
 * A text that is equal for answers that mean the same, and is not for showing. The question is read
 * only for its lettered options, so that an option's letter and its words are one answer.
 */
const char *meaning_of(struct arena *arena, const char *question, const char *answer);

#endif
