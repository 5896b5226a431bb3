/* The terms by which text is indexed and looked up. A change to them needs a new index. */
#ifndef KNOWLEDGE_TERMS_H
#define KNOWLEDGE_TERMS_H

#include "base/arena.h"

enum term_role {
    TERM_WORD,
    TERM_FRAGMENT, /* of a script without spaces, and unlikely to be a whole word */
    TERM_PARTICLE, /* a character of such a script that serves only its grammar */
};

/*
 * Visits each term, in lower case and without accents. An identifier gives its parts and then the
 * parts joined, so parse_config and parseConfig give the same. Chinese, Japanese, Korean and Thai
 * give each character and each pair of neighbours. `text` may be NULL.
 */
void terms_each(const char *text, void (*visit)(void *data, const char *term, enum term_role),
                void *data);

/* The text in lower case and without accents, for comparing. */
char *terms_fold(struct arena *arena, const char *text);

#endif
