/* Every model's answer to every question. */
#ifndef METHODS_EVAL_SHEET_H
#define METHODS_EVAL_SHEET_H

#include "catalog/panel.h"
#include "methods/vote/ballot.h"

#define EVAL_MODEL_LIMIT 10

struct row {
    const char *question;
    const char *expected;     /* its meaning */
    struct request *requests; /* these three have an item for each model */
    const struct answer **answers;
    struct ballot *ballots;
};

struct sheet {
    const struct panel *panel;
    struct request *requests; /* row after row */
    struct row *rows;
    size_t count;
    const char *stopped_by; /* a clause on why the asking stopped early, or NULL */
};

/* A sheet with its requests made out and nothing asked. */
struct sheet *sheet_new(struct arena *arena, const json_t *inputs);

/*
 * Asks the questions in order, a few at a time, for as long as the money lasts. It then keeps only
 * the rows on which every model had a fair chance, so that all are judged on the same questions.
 */
void sheet_fill(struct run *run, struct sheet *sheet);

#endif
