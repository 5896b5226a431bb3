/* How alike two findings are in what they say, whatever words they say it in. */
#ifndef METHODS_REVIEW_WORDING_H
#define METHODS_REVIEW_WORDING_H

#include "methods/review/finding.h"

struct wording {
    json_t *words;   /* the stems in its problem and its fix, as keys */
    json_t *quoted;  /* the same of its code */
    unsigned faults; /* a bit for each class of fault that it speaks of */
};

struct wording wording_of(struct arena *arena, const struct finding *finding);

/* About 0 for unrelated findings, and 1 or more for the same words. */
double wording_likeness(const struct wording *a, const struct wording *b);

/* Whether `a` speaks of a name that is in the code of `b`, and not in its own. */
bool wording_refers_to(const struct wording *a, const struct wording *b);

#endif
