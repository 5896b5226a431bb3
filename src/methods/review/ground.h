/* Checking that what a finding points at exists. That says nothing of whether it is right. */
#ifndef METHODS_REVIEW_GROUND_H
#define METHODS_REVIEW_GROUND_H

#include "methods/review/finding.h"
#include "methods/review/source.h"

/*
 * Sets `doubt`, and mends `file` and `line` where it is plain what was meant. A file of the change
 * is taken as it was reviewed. Any other is read from `folder`, a real path that is never left,
 * or from what was staged there.
 */
void ground_finding(struct arena *arena, const struct sources *sources, const char *folder,
                    struct finding *finding);

#endif
