/* What Delphi asks of its members and its administrator. */
#ifndef METHODS_DELPHI_REQUESTS_H
#define METHODS_DELPHI_REQUESTS_H

#include "methods/blind.h"
#include "methods/delphi/tally.h"

/* The calls still expected, of which the first `now` are about to be made. */
struct plan {
    struct request *requests;
    size_t now, count;
};

/* A run of so many rounds from its blind round on, with the design of experts last, if any. */
struct plan requests_plan(struct arena *arena, const json_t *inputs, int64_t rounds,
                          bool with_design);

/* Begins a plan with room for `now` requests and whatever can follow them. */
struct plan requests_begin(struct arena *arena, size_t now);

/* These add forecasts. The first is for those who answered, or for all if `answers` is NULL. */
void requests_expect_stances(struct arena *arena, const json_t *inputs,
                             const struct answers *answers, struct plan *plan);
void requests_expect_synthesis(struct arena *arena, const json_t *inputs, struct plan *plan);

struct request requests_design(struct arena *arena, const json_t *inputs);

/* The blind answers, each followed by its author's latest stances, and with no role to know it by.
 */
const struct answers *requests_dossiers(struct arena *arena, const struct tally *tally);

/* `shown` is a shuffle of those dossiers. The caller may change who an administrator's go to. */
struct request requests_claims(struct arena *arena, const json_t *inputs,
                               const struct blind *shown);
struct request requests_stances(struct arena *arena, const json_t *inputs,
                                const struct tally *tally, size_t seat, const struct blind *shown,
                                size_t round);
struct request requests_synthesis(struct arena *arena, const json_t *inputs,
                                  const struct tally *tally, const struct blind *shown,
                                  const char *summary);

#endif
