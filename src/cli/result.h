/* What a result says of itself. */
#ifndef CLI_RESULT_H
#define CLI_RESULT_H

#include "base/json.h"

bool result_is_failure(const json_t *result);
bool result_is_dry_run(const json_t *run);

/* Whether the run went ahead and came to its end, though perhaps with a shortfall. */
bool result_is_finished(const json_t *run);

/* Whether the run called nobody because its estimate was over its cap. */
bool result_is_over_cap(const json_t *run);

/* Whether a manifest entry, or a finished call's event, has an answer that can be used. */
bool result_has_answer(const json_t *entry);

#endif
