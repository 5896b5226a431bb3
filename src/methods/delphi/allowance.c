#include "methods/delphi/allowance.h"

#include "base/lenient.h"
#include "engine/budget.h"
#include "methods/delphi/outcome.h"

/* A call is not worth making with less room than this for its reply. */
enum {
    LEAST_OUTPUT = 128
};

/* The output limit at which the first `count` requests use no more than `left` between them. */
static int64_t even_limit(const struct request *requests, size_t count, int64_t left)
{
    int64_t replies = 0;
    for (size_t i = 0; i < count; i++) {
        left -= prompt_tokens(&requests[i].prompt);
        replies += 1 + (int64_t)requests[i].reads;
    }
    return left / MAX(replies, 1);
}

bool allowance_bound_tokens(const json_t *inputs, int64_t used, struct plan *plan)
{
    if (!js_at(inputs, "max_tokens"))
        return true;
    int64_t left = js_int(inputs, "max_tokens", 0) - used;
    int64_t alone = even_limit(plan->requests, plan->now, left);
    int64_t together = even_limit(plan->requests, plan->count, left);
    if (alone < LEAST_OUTPUT)
        return false;
    int64_t limit = MAX(together, MIN(alone, USEFUL_OUTPUT));
    for (size_t i = 0; i < plan->count; i++) {
        int64_t wanted = budget_wanted(&plan->requests[i]);
        plan->requests[i].max_output = MIN(wanted, limit);
    }
    return true;
}

void allowance_stop_for_tokens(struct study *study)
{
    study->stopped = STOPPED_MAX_TOKENS;
    study_fall_short(study, arena_printf(study->arena,
                                         "The next calls would not fit in max_tokens (%lld, with "
                                         "%lld used). Ask again with a higher limit.",
                                         (long long)js_int(study->inputs, "max_tokens", 0),
                                         (long long)study->tokens));
}

/* Once there is a count to report, a further round must leave room for the conclusion. */
static bool crowds_out_conclusion(const struct study *study, const struct plan *plan)
{
    int64_t most = js_int(study->inputs, "max_tokens", 0);
    return most && json_array_size(study->rounds) > 1 &&
           even_limit(plan->requests, plan->count, most - study->tokens) < USEFUL_OUTPUT;
}

bool allowance_admit(struct study *study, struct plan *plan)
{
    if (crowds_out_conclusion(study, plan) ||
        !allowance_bound_tokens(study->inputs, study->tokens, plan)) {
        allowance_stop_for_tokens(study);
        return false;
    }
    const char *reason;
    if (!run_can_go_on(study->run, plan->requests, plan->now, plan->count, &reason)) {
        study->stopped = STOPPED_COST_CAP;
        study_fall_short(study, arena_printf(study->arena, "Round %zu was not held: %s",
                                             json_array_size(study->rounds) + 1, reason));
        return false;
    }
    run_share(study->run, plan->requests, plan->now, plan->count);
    return true;
}

void allowance_count(struct study *study, const struct answer *answer)
{
    study->tokens += answer->tokens_in + answer->tokens_out;
}

struct reading *allowance_ask(struct study *study, const struct request *requests, size_t count,
                              bool (*fits)(const json_t *object))
{
    if (!js_at(study->inputs, "max_tokens"))
        return structured_ask(study->run, requests, count, fits);
    struct answer **answers = run_ask_all(study->run, requests, count);
    struct reading *readings = arena_array(study->arena, count, sizeof *readings);
    for (size_t i = 0; i < count; i++) {
        allowance_count(study, answers[i]);
        readings[i].answer = answers[i];
        if (answer_is_usable(answers[i]))
            readings[i].object = lenient_find(study->arena, answers[i]->text, fits).object;
    }
    return readings;
}
