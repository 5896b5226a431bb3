/* One Delphi run, as far as it has got. */
#ifndef METHODS_DELPHI_STUDY_H
#define METHODS_DELPHI_STUDY_H

#include "methods/delphi/tally.h"

enum stopped {
    STOPPED_NOT,
    STOPPED_THRESHOLD,
    STOPPED_NO_CHANGE,
    STOPPED_MAX_ROUNDS,
    STOPPED_REJECTED,
    STOPPED_ONE_MODEL,
    STOPPED_MISSING_MEMBERS,
    STOPPED_ONE_ANSWER,
    STOPPED_COST_CAP,
    STOPPED_MAX_TOKENS,
    STOPPED_NO_CLAIMS,
    STOPPED_NO_STANCES,
    STOPPED_HALTED,
};

struct study {
    struct run *run;
    struct arena *arena;
    json_t *inputs; /* a copy, whose panel gains any designed experts */
    struct tally tally;
    json_t *rounds; /* those that were completed, as the result shows them */
    enum stopped stopped;
    const char *shortfall; /* sentences, apart from the blind round's missing answers */
    int64_t tokens;        /* used so far; kept only under `max_tokens` */
};

#endif
