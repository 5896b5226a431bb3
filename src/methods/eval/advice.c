#include "methods/eval/advice.h"

#include <math.h>

#include "base/str.h"

#define SIGNIFICANCE 0.05

/* Finding no difference shows little until a gap wider than this can be ruled out. */
#define TOLERATED_GAP 0.05

enum {
    LEAST_QUESTIONS = 30 /* below this, the interval for a gap is itself too rough */
};

struct choice {
    const struct panel *panel;
    const struct scores *scores;
    const struct score *best, *chosen;
    double worst_gap; /* how far behind any other the chosen one may really be */
};

static bool is_cheaper(const struct score *a, const struct score *b)
{
    if (a->cost != b->cost)
        return a->cost < b->cost;
    return a->calls != b->calls ? a->calls < b->calls : a->right > b->right;
}

static double p_value(const struct choice *choice, const struct score *score)
{
    return stats_p_value(scores_duel(choice->scores, score, choice->best));
}

static struct choice choose(const struct panel *panel, const struct scores *scores)
{
    struct choice choice = {.panel = panel, .scores = scores, .best = scores->list};
    const struct score *end = scores->list + scores->count;
    for (const struct score *each = scores->list; each < end; each++)
        if (each->right > choice.best->right ||
            (each->right == choice.best->right && is_cheaper(each, choice.best)))
            choice.best = each;
    choice.chosen = choice.best;
    for (const struct score *each = scores->list; each < end; each++)
        if (each->right && is_cheaper(each, choice.chosen) &&
            p_value(&choice, each) >= SIGNIFICANCE)
            choice.chosen = each;
    for (const struct score *each = scores->list; each < end; each++)
        if (each != choice.chosen)
            choice.worst_gap =
                fmax(choice.worst_gap, stats_worst_gap(scores_duel(scores, choice.chosen, each)));
    return choice;
}

static bool is_conclusive(const struct choice *choice)
{
    return choice->best->right && choice->scores->count > 1 &&
           choice->scores->questions >= LEAST_QUESTIONS && choice->worst_gap <= TOLERATED_GAP;
}

static json_t *new_members(const struct panel *panel, const struct score *score)
{
    json_t *members = json_array();
    for (size_t i = 0; i < score->size; i++)
        js_push(members, js_text(panel->members[score->members[i]]->slug));
    return members;
}

static const char *name_of(struct arena *arena, const struct choice *choice,
                           const struct score *score)
{
    const char **members = js_names(arena, js_own(arena, new_members(choice->panel, score)));
    return arena_printf(arena, score->size == 1 ? "%s alone (%.1f%%)" : "a vote of %s (%.1f%%)",
                        str_join(arena, members, ", "),
                        100.0 * (double)score->right / (double)choice->scores->questions);
}

static const char *grounds(struct arena *arena, const struct choice *choice)
{
    if (choice->chosen == choice->best)
        return "Nothing scored higher, and nothing cheaper came close.";
    return arena_printf(arena,
                        "It is the cheapest that a paired test cannot tell from the best, %s: "
                        "p = %.2f.",
                        name_of(arena, choice, choice->best), p_value(choice, choice->chosen));
}

static const char *in_words(struct arena *arena, const struct choice *choice)
{
    const char *name = name_of(arena, choice, choice->chosen);
    if (!choice->best->right)
        return "No model gave an expected answer, so there is nothing to recommend. Check that the "
               "expected answers are short, and read some of the replies.";
    if (choice->scores->count == 1)
        return arena_printf(arena, "There is only %s. Name more models to compare it with.", name);
    const char *doubt = choice->worst_gap <= 0
                            ? ""
                            : arena_printf(arena, " It could be up to %.1f points behind another.",
                                           100 * fmin(choice->worst_gap, 1));
    if (is_conclusive(choice))
        return arena_printf(arena, "Use %s. %s%s", name, grounds(arena, choice), doubt);
    return arena_printf(arena,
                        "There are too few questions (%zu) to tell which is best: add more before "
                        "you rely on this. So far the choice is %s. %s%s",
                        choice->scores->questions, name, grounds(arena, choice), doubt);
}

static double rounded(double figure)
{
    return round(figure * 1e4) / 1e4;
}

static json_t *new_entry(const struct choice *choice, const struct score *score)
{
    size_t questions = choice->scores->questions;
    struct interval interval = stats_wilson(score->right, questions);
    json_t *entry = json_object();
    js_set(entry, "members", new_members(choice->panel, score));
    js_set_int(entry, "correct", (int64_t)score->right);
    js_set_int(entry, "unanswered", (int64_t)score->unanswered);
    js_set_num(entry, "accuracy", rounded((double)score->right / (double)questions));
    js_set(entry, "interval", json_pack("[ff]", rounded(interval.low), rounded(interval.high)));
    js_set_num(entry, "p_against_best", rounded(p_value(choice, score)));
    js_set_num(entry, "calls_per_question", rounded((double)score->calls / (double)questions));
    js_set_int(entry, "ms_per_question", score->latency_ms / (int64_t)questions);
    js_set_num(entry, "cost_usd", money_to_usd(score->cost));
    js_set_bool(entry, "cost_known", score->cost_known);
    return entry;
}

void advice_report(struct arena *arena, const struct panel *panel, const struct scores *scores,
                   json_t *outcome)
{
    struct choice choice = choose(panel, scores);
    bool any = choice.best->right > 0;
    js_set_str(outcome, "recommendation", in_words(arena, &choice));
    js_set_bool(outcome, "conclusive", is_conclusive(&choice));
    js_set(outcome, "recommended", any ? new_members(panel, choice.chosen) : json_null());
    js_set(outcome, "best", any ? new_members(panel, choice.best) : json_null());
    json_t *models = js_set(outcome, "models", json_array());
    json_t *panels = js_set(outcome, "panels", json_array());
    for (const struct score *score = scores->list; score < scores->list + scores->count; score++)
        js_push(score->size == 1 ? models : panels, new_entry(&choice, score));
}
