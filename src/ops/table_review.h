/* The parameters of review_changes, to which `consult review` adds some of its own. */
#ifndef OPS_TABLE_REVIEW_H
#define OPS_TABLE_REVIEW_H

#include "ops/table.h"

extern const struct method method_review;
extern const struct param review_agents, review_base, review_staged, review_focus, review_exclude;

#define REVIEW_PARAMS                                                                            \
    &review_agents, &review_base, &review_staged, &review_focus, &review_exclude, &param_effort, \
        &param_cwd, RUN_PARAMS

#endif
