/* The model that scores a round of `refine` and names its gaps. */
#ifndef METHODS_ARBITER_H
#define METHODS_ARBITER_H

#include "methods/answers.h"

struct verdict {
    const char *fault; /* why there is no score, or NULL. No score is never convergence. */
    bool was_refused;  /* the cap left no room to ask */
    double score;      /* the mean of the five, worked out here and not by the model */
    double agreement;
    const char *gaps; /* as a Markdown list that names nobody */
    json_t *report;   /* for the result */
};

/* Adds `arbiters` to the inputs: the argument, or else whoever would synthesise. */
int arbiter_resolve(const struct setup *setup, json_t *inputs, struct error *err);

/* The request that will be made once so many have answered: for estimating and sharing money. */
struct request arbiter_forecast(struct arena *arena, const json_t *inputs, size_t answers);

/* Asks in the current step. `synthesis` is the request whose money is to be held back. */
struct verdict arbiter_score(struct run *run, const json_t *inputs, const struct answers *answers,
                             int round, const struct request *synthesis);

#endif
