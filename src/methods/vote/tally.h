/* The rule of a vote: whom to ask next, and which answer wins. `consult eval` replays it. */
#ifndef METHODS_VOTE_TALLY_H
#define METHODS_VOTE_TALLY_H

#include "catalog/panel.h"
#include "methods/answers.h"
#include "methods/vote/ballot.h"

/* The votes for one answer. */
struct pile {
    struct ballot ballot; /* the first */
    size_t first;         /* the place of the member that cast it */
    size_t votes;
};

/* Start from `{0}`. */
struct tally {
    struct pile piles[PANEL_LIMIT]; /* the winner first: by votes, then by the earlier member */
    size_t pile_count;
    size_t asked, votes;
};

/* Counts the next member's ballot, which may be no vote. */
void tally_add(struct tally *tally, struct ballot ballot);

/* How many more of a panel to ask now: two at first, then one, and none once it is settled. */
size_t tally_wanted(const struct tally *tally, size_t members);

/* How many of a stored vote's members it has turned to so far. The rest may never be asked. */
size_t tally_reached(struct arena *arena, const char *question, const struct answers *answers);

bool tally_is_tied(const struct tally *tally);

#endif
