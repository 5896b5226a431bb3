/* One model reads the panel's unnamed answers and writes the verdict, with the dissent kept. */
#ifndef METHODS_SYNTHESIS_H
#define METHODS_SYNTHESIS_H

#include "methods/answers.h"

/* Adds the synthesisers and the rubric to the inputs. `named` and `rubric` may be NULL. */
int synthesis_resolve(const struct setup *setup, const struct panel *panel, const char *named,
                      const char *rubric, json_t *inputs, struct error *err);

/* The request that will be made once so many have answered: for estimating and sharing money. */
struct request synthesis_forecast(struct arena *arena, const json_t *inputs, size_t answers);

/* Who to try in turn: those the user chose, or else the strongest few that have answered. */
struct panel *synthesis_writers(struct arena *arena, const json_t *inputs,
                                const struct answers *answers);

/*
 * Asks the synthesiser, then its fallbacks, and sets `synthesis` and `synthesiser` in the outcome.
 * If none writes one, it fails with their causes.
 */
int synthesis_write(struct run *run, const json_t *inputs, const struct answers *answers,
                    json_t *outcome, struct error *err);

/* Sets `synthesis` to `body`, led by what the reader must know first: any shortfall and notice. */
void synthesis_present(struct arena *arena, const json_t *inputs, const struct answers *answers,
                       const char *body, json_t *outcome);

/*
 * How a method with at least one usable answer ends: a step that writes the synthesis, or else a
 * shortfall that says why there is none. `preface`, unless NULL, is put ahead of the verdict.
 */
void synthesis_conclude(struct run *run, const json_t *inputs, const struct answers *answers,
                        const char *preface, json_t *outcome);

#endif
