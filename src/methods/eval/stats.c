#include "methods/eval/stats.h"

#include <math.h>

#include "base/macros.h"

#define Z 1.959964

struct interval stats_wilson(size_t right, size_t total)
{
    double k = (double)right, n = (double)total;
    double centre = (k + Z * Z / 2) / (n + Z * Z);
    double reach = Z * sqrt(k * (n - k) / n + Z * Z / 4) / (n + Z * Z);
    return (struct interval){fmax(centre - reach, 0), fmin(centre + reach, 1)};
}

double stats_p_value(struct duel duel)
{
    size_t splits = duel.wins + duel.losses;
    /* In logarithms, since 2 to the power of minus a few thousand is 0 to a double. */
    double term = -(double)splits * M_LN2, tail = 0;
    for (size_t k = 0; k <= MIN(duel.wins, duel.losses); k++) {
        if (k)
            term += log((double)(splits - k + 1) / (double)k);
        tail += exp(term);
    }
    return fmin(2 * tail, 1);
}

double stats_worst_gap(struct duel duel)
{
    double n = (double)duel.questions + 2, gap = (double)duel.losses - (double)duel.wins;
    double splits = (double)(duel.wins + duel.losses) + 1;
    return (gap + Z * sqrt(splits - gap * gap / n)) / n;
}
