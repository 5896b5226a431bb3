/* How each model, and each vote that could be made of them, did on a sheet. */
#ifndef METHODS_EVAL_SCORE_H
#define METHODS_EVAL_SCORE_H

#include "methods/eval/sheet.h"
#include "methods/eval/stats.h"

/* One model or a vote. Its counts are totals over the sheet. */
struct score {
    size_t members[EVAL_MODEL_LIMIT]; /* places on the sheet's panel, in the order of asking */
    size_t size;
    bool *was_right; /* for each row */
    size_t right, unanswered, calls;
    int64_t latency_ms;
    money cost;
    bool cost_known;
};

struct scores {
    struct score *list; /* each model, then each three of them, then all of them */
    size_t count;
    size_t questions;
};

/* The sheet has at least one row. */
struct scores scores_work_out(struct arena *arena, const struct sheet *sheet);

struct duel scores_duel(const struct scores *scores, const struct score *one,
                        const struct score *other);

#endif
