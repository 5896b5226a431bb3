/* Keeping a study within its cap and its `max_tokens`. */
#ifndef METHODS_DELPHI_ALLOWANCE_H
#define METHODS_DELPHI_ALLOWANCE_H

#include "methods/delphi/requests.h"
#include "methods/delphi/study.h"
#include "methods/structured.h"

/*
 * Lowers the plan's output limits so that all of it fits in what `max_tokens` has left after
 * `used`. Where it cannot, the calls to be made now come first. False if not even those fit.
 */
bool allowance_bound_tokens(const json_t *inputs, int64_t used, struct plan *plan);

/* Shares both limits out for the current step. If either is too low, it stops the study instead. */
bool allowance_admit(struct study *study, struct plan *plan);

/* Stops the study for want of tokens. */
void allowance_stop_for_tokens(struct study *study);

void allowance_count(struct study *study, const struct answer *answer);

/* structured_ask(), but with no second ask under `max_tokens`, which has made no room for one. */
struct reading *allowance_ask(struct study *study, const struct request *requests, size_t count,
                              bool (*fits)(const json_t *object));

#endif
