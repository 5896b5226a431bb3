/* How far a count of right answers can be trusted. Every interval is at 95%. */
#ifndef METHODS_EVAL_STATS_H
#define METHODS_EVAL_STATS_H

#include <stddef.h>

struct interval {
    double low, high;
};

/* Two ways of answering the same questions: how often only one of them was right. */
struct duel {
    size_t wins, losses;
    size_t questions;
};

/* Wilson's score interval. `total` is at least 1. */
struct interval stats_wilson(size_t right, size_t total);

/* McNemar's exact test: the chance of so uneven a split, either way, if they are equally good. */
double stats_p_value(struct duel duel);

/* The most by which its accuracy may be below the other's, by Agresti and Min's interval. */
double stats_worst_gap(struct duel duel);

#endif
