/* Telling the caller how a study went. Apart from the administrator's prose, all of it is counted.
 */
#ifndef METHODS_DELPHI_OUTCOME_H
#define METHODS_DELPHI_OUTCOME_H

#include "methods/delphi/study.h"

/* Sets the fields in their order, as they stand when nobody has been called. */
void study_begin_outcome(const struct study *study, json_t *outcome);

/* Records a shortfall, for the run and for the head of the synthesis. */
void study_fall_short(struct study *study, const char *reason);

/* Records the round that has just ended. `changes` is NULL for the blind one. */
void study_add_round(struct study *study, json_t *changes);

/* The `stop_reason`, or NULL if it never began. */
const char *study_stop_name(const struct study *study);

/* Any verdict, the agreement and why the study stopped, in sentences that name no member. */
const char *study_summary(const struct study *study);

/* Fills in the fields. `prose` is the administrator's, or NULL. */
void study_finish_outcome(const struct study *study, const char *prose, json_t *outcome);

#endif
