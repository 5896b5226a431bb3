#include "methods/vote/tally.h"

#include "base/str.h"

enum {
    WINNING_LEAD = 2
};

static bool beats(const struct pile *a, const struct pile *b)
{
    return a->votes != b->votes ? a->votes > b->votes : a->first < b->first;
}

void tally_add(struct tally *tally, struct ballot ballot)
{
    size_t place = tally->asked++, at = 0;
    if (!ballot.meaning)
        return;
    while (at < tally->pile_count && !str_eq(tally->piles[at].ballot.meaning, ballot.meaning))
        at++;
    if (at == tally->pile_count)
        tally->piles[tally->pile_count++] = (struct pile){ballot, place, 0};

    struct pile pile = tally->piles[at];
    pile.votes++;
    tally->votes++;
    for (; at && beats(&pile, &tally->piles[at - 1]); at--)
        tally->piles[at] = tally->piles[at - 1];
    tally->piles[at] = pile;
}

static size_t lead(const struct tally *tally)
{
    return tally->piles[0].votes - tally->piles[1].votes;
}

size_t tally_wanted(const struct tally *tally, size_t members)
{
    if (lead(tally) >= WINNING_LEAD)
        return 0;
    return MIN(members - tally->asked, tally->asked ? 1U : WINNING_LEAD);
}

bool tally_is_tied(const struct tally *tally)
{
    return tally->votes && !lead(tally);
}
