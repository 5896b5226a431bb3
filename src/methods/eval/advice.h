/* Which model or vote to use, and the figures behind that. */
#ifndef METHODS_EVAL_ADVICE_H
#define METHODS_EVAL_ADVICE_H

#include "methods/eval/score.h"

/* Sets `recommendation`, `conclusive`, `recommended`, `best`, `models` and `panels`. */
void advice_report(struct arena *arena, const struct panel *panel, const struct scores *scores,
                   json_t *outcome);

#endif
