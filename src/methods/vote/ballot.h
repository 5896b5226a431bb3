/* Asking one member for its vote, and reading it. */
#ifndef METHODS_VOTE_BALLOT_H
#define METHODS_VOTE_BALLOT_H

#include "engine/run.h"

/* Both are NULL for no vote. */
struct ballot {
    const char *answer;  /* as the member wrote it */
    const char *meaning; /* see meaning.h */
};

/* `inputs` are those of question_request(). The prompt holds nothing of any other member's. */
struct request ballot_request(struct arena *arena, const json_t *inputs,
                              const struct panellist *who);

/* A reply that failed, was cut off or states no answer is no vote. */
struct ballot ballot_read(struct arena *arena, const char *question, const struct answer *answer);

#endif
