/* Undoing what typesetting does to words. */
#ifndef KNOWLEDGE_EXTRACT_WORDS_H
#define KNOWLEDGE_EXTRACT_WORDS_H

#include "base/arena.h"

/* Spells out ligatures, and joins words that a soft hyphen or the end of a line has broken. */
const char *extract_whole_words(struct arena *arena, const char *text);

#endif
