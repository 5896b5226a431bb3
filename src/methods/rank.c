#include "methods/rank.h"

#include <math.h>
#include <stdlib.h>

#include "base/str.h"
#include "base/template.h"
#include "engine/budget.h"
#include "methods/blind.h"
#include "methods/question.h"
#include "methods/structured.h"

#define ROLE_JUDGE "ranking"

struct tally {
    const struct seat *seat;
    int points, possible, ballots;
};

static const char *instructions(struct arena *arena, size_t count, const char *label)
{
    return template_fill(arena, "rank", "count", arena_printf(arena, "%zu", count), "label", label,
                         NULL);
}

struct request rank_forecast(struct arena *arena, const json_t *inputs, const struct panellist *who,
                             size_t others)
{
    struct request request = question_request(arena, inputs, who, ROLE_JUDGE);
    prompt_add(arena, &request.prompt, instructions(arena, others, ""));
    request.reads = others;
    return request;
}

static bool has_ranking(const json_t *object)
{
    return js_str(object, "ranking.0") && !str_eq(js_str(object, "ranking.0"), "...");
}

/* The place in `blind` of the answer that a label names, or its count if none. */
static size_t find_label(struct arena *arena, const struct blind *blind, const char *label)
{
    const char *slug = blind_restore(arena, blind, str_trim(arena, label));
    const char *from_letters =
        blind_restore(arena, blind, arena_printf(arena, "%s-%s", blind->word, label));
    size_t index = 0;
    while (index < blind->count && !str_eq(blind->seats[index]->who->slug, slug) &&
           !str_eq(blind->seats[index]->who->slug, from_letters))
        index++;
    return index;
}

/* A Borda count. A ballot counts only if it puts every answer that the judge saw in one place. */
static bool count_ballot(struct arena *arena, const struct blind *blind, const json_t *ranking,
                         const struct answers *answers, struct tally *tallies)
{
    int points[PANEL_LIMIT] = {0};
    bool placed[PANEL_LIMIT] = {0};
    js_each (label, ranking) {
        size_t index = json_is_string(label) ? find_label(arena, blind, json_string_value(label))
                                             : blind->count;
        if (index == blind->count || placed[index])
            return false;
        placed[index] = true;
        points[index] = (int)(blind->count - 1 - label_index);
    }
    if (json_array_size(ranking) != blind->count)
        return false;
    for (size_t i = 0; i < blind->count; i++) {
        struct tally *tally = &tallies[blind->seats[i] - answers->seats];
        tally->points += points[i];
        tally->possible += (int)blind->count - 1;
        tally->ballots++;
    }
    return true;
}

/* A share, since an answer whose author's ballot was lost is on one more ballot than the others. */
static double score_of(const struct tally *tally)
{
    return tally->possible ? round(1000.0 * tally->points / tally->possible) / 1000 : -1;
}

static int best_first(const void *first, const void *second)
{
    const struct tally *a = first, *b = second;
    if (score_of(a) != score_of(b))
        return score_of(a) > score_of(b) ? -1 : 1;
    return a->seat < b->seat ? -1 : 1;
}

static json_t *new_ranking(struct tally *tallies, size_t count)
{
    qsort(tallies, count, sizeof *tallies, best_first);
    json_t *ranking = json_array();
    size_t rank = 1;
    for (size_t i = 0; i < count && tallies[i].ballots; i++) {
        rank = i && score_of(&tallies[i]) < score_of(&tallies[i - 1]) ? i + 1 : rank;
        js_push(ranking, json_pack("{sssisisfsi}", "slug", tallies[i].seat->who->slug, "rank",
                                   (int)rank, "points", tallies[i].points, "score",
                                   score_of(&tallies[i]), "ballots", tallies[i].ballots));
    }
    return ranking;
}

void rank_answers(struct run *run, const json_t *inputs, const struct answers *answers,
                  json_t *outcome)
{
    struct arena *arena = run_arena(run);
    js_set(outcome, "peer_ranking", json_array());
    if (answers->usable < RANK_LEAST_ANSWERS) {
        run_shortfall(run, "There is no peer ranking, which needs three answers.");
        return;
    }
    struct request *requests = arena_array(arena, answers->usable, sizeof *requests);
    struct blind *seen = arena_array(arena, answers->usable, sizeof *seen);
    struct tally tallies[PANEL_LIMIT] = {0};
    size_t judges = 0, ballots = 0;
    for (size_t i = 0; i < answers->count; i++) {
        const struct seat *seat = tallies[i].seat = &answers->seats[i];
        if (!answer_is_usable(seat->answer))
            continue;
        struct blind *blind = &seen[judges];
        struct request *request = &requests[judges++];
        *blind = blind_shuffle_for(inputs, answers, run_seed(run, ROLE_JUDGE), seat);
        *request = question_request(arena, inputs, seat->who, ROLE_JUDGE);
        blind_quote(arena, inputs, blind, &request->prompt);
        prompt_add(arena, &request->prompt,
                   instructions(arena, blind->count, blind_label(arena, blind, 0)));
    }

    run_step(run);
    run_share(run, requests, judges, judges);
    const struct reading *readings = structured_ask(run, requests, judges, has_ranking);
    for (size_t i = 0; i < judges; i++)
        ballots +=
            count_ballot(arena, &seen[i], js_at(readings[i].object, "ranking"), answers, tallies);
    js_set(outcome, "peer_ranking", new_ranking(tallies, answers->count));
    if (ballots < judges)
        run_shortfall(run,
                      arena_printf(arena, "%zu of %zu judges gave a ranking that could be counted.",
                                   ballots, judges));
}
