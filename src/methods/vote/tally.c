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

size_t tally_reached(struct arena *arena, const char *question, const struct answers *answers)
{
    struct tally tally = {0};
    bool is_waiting = false;
    for (size_t now; !is_waiting && (now = tally_wanted(&tally, answers->count));) {
        while (now--) {
            const struct answer *answer = answers->seats[tally.asked].answer;
            is_waiting = is_waiting || answer->ending == ENDING_PENDING;
            tally_add(&tally, ballot_read(arena, question, answer));
        }
    }
    /* A resume goes back to a member that failed, after later ones have answered. */
    size_t reached = answers->count;
    while (reached > tally.asked && answers->seats[reached - 1].answer->ending == ENDING_PENDING)
        reached--;
    return reached;
}

bool tally_is_tied(const struct tally *tally)
{
    return tally->votes && !lead(tally);
}
