/* What a review tells its caller. Whether it is complete is counted here, never claimed. */
#ifndef METHODS_REVIEW_OUTCOME_H
#define METHODS_REVIEW_OUTCOME_H

#include "methods/method.h"
#include "methods/review/finding.h"

/* What came of one assignment. */
struct reply {
    const struct answer *answer; /* the one that counts: the second, if that was any better */
    struct findings reading;
    const char *verbatim; /* text to show as it is, since its findings may not all have been read */
};

/* The fields of a review that has called nobody, with `complete` false. */
void outcome_begin(const json_t *inputs, json_t *outcome);

/* Grounds and merges the findings, and puts any shortfall on the run. */
void outcome_finish(struct run *run, const json_t *inputs, const struct reply *replies,
                    json_t *outcome);

#endif
