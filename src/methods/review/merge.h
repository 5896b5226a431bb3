/* One list from several reviewers' findings. It is their union: none is voted away. */
#ifndef METHODS_REVIEW_MERGE_H
#define METHODS_REVIEW_MERGE_H

#include "methods/review/finding.h"

/*
 * A new array of {severity, file, line, problem, fix, code, found_by, grounded, doubt, also}, by
 * severity and then by support. The findings must have been through ground_finding(). `also` keeps
 * the other reviewers' words, so that nothing is lost when two faults are taken for one.
 */
json_t *merge_findings(struct arena *arena, const struct finding *findings, size_t count);

#endif
