/* Peer ranking: each member that answered ranks the others' unnamed answers, and code counts. */
#ifndef METHODS_RANK_H
#define METHODS_RANK_H

#include "methods/answers.h"

/* With fewer, each judge would have one answer or none to put in order. */
#define RANK_LEAST_ANSWERS 3

/* One judge's request, once so many others have answered: for estimating and sharing money. */
struct request rank_forecast(struct arena *arena, const json_t *inputs, const struct panellist *who,
                             size_t others);

/* Takes a step of its own, and sets `peer_ranking` in the outcome, or says why there is none. */
void rank_answers(struct run *run, const json_t *inputs, const struct answers *answers,
                  json_t *outcome);

#endif
