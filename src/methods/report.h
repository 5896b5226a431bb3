/* A run as a result, whatever its state and whichever process ran it. The arena owns each one. */
#ifndef METHODS_REPORT_H
#define METHODS_REPORT_H

#include "store/runs.h"

/* Any shortfall, then the method's outcome, then the fields that every run has. */
json_t *report_compose(struct arena *arena, const struct run_record *record, const json_t *outcome);

/* The same from the store. For an unfinished run: what it has so far, and the call to make next. */
json_t *report_load(struct arena *arena, struct store *store, const struct run_record *record,
                    struct error *err);

/* A new object: the run's line in a list. */
json_t *report_summary(struct arena *arena, const struct run_record *record);

/* Fails if `gc` has removed the run's text. */
int report_check_kept(const struct run_record *record, struct error *err);

#endif
