#include "methods/eval/score.h"

#include "base/str.h"
#include "methods/vote/tally.h"

/* Holds the vote again from answers already given, and charges only for those it would ask for. */
static bool replay(const struct row *row, struct score *score)
{
    struct tally tally = {0};
    for (size_t now; (now = tally_wanted(&tally, score->size));) {
        int64_t slowest = 0;
        while (now--) {
            size_t member = score->members[tally.asked];
            const struct answer *answer = row->answers[member];
            slowest = MAX(slowest, answer->latency_ms);
            score->cost += answer->cost;
            score->cost_known = score->cost_known && answer->cost_known;
            tally_add(&tally, row->ballots[member]);
        }
        score->latency_ms += slowest;
    }
    score->calls += tally.asked;
    score->unanswered += !tally.votes;
    return str_eq(tally.piles[0].ballot.meaning, row->expected);
}

static void add(struct arena *arena, const struct sheet *sheet, struct scores *scores,
                struct score score)
{
    score.cost_known = true;
    score.was_right = arena_array(arena, sheet->count, sizeof *score.was_right);
    for (size_t i = 0; i < sheet->count; i++) {
        score.was_right[i] = replay(&sheet->rows[i], &score);
        score.right += score.was_right[i];
    }
    scores->list[scores->count++] = score;
}

/* Members keep the user's order: one chosen by looking at the results would flatter the vote. */
struct scores scores_work_out(struct arena *arena, const struct sheet *sheet)
{
    size_t models = sheet->panel->count, threes = models * (models - 1) * (models - 2) / 6;
    struct scores scores = {.questions = sheet->count};
    scores.list = arena_array(arena, models + threes + 1, sizeof *scores.list);
    struct score everyone = {.size = models};
    for (size_t i = 0; i < models; i++) {
        add(arena, sheet, &scores, (struct score){.members = {i}, .size = 1});
        everyone.members[i] = i;
    }
    for (size_t i = 0; i < models; i++)
        for (size_t j = i + 1; j < models; j++)
            for (size_t k = j + 1; k < models; k++)
                add(arena, sheet, &scores, (struct score){.members = {i, j, k}, .size = 3});
    if (models != 1 && models != 3)
        add(arena, sheet, &scores, everyone);
    return scores;
}

struct duel scores_duel(const struct scores *scores, const struct score *one,
                        const struct score *other)
{
    struct duel duel = {.questions = scores->questions};
    for (size_t i = 0; i < scores->questions; i++) {
        duel.wins += one->was_right[i] && !other->was_right[i];
        duel.losses += !one->was_right[i] && other->was_right[i];
    }
    return duel;
}
