/* Money is counted in whole billionths of a US dollar, so that sums are exact. */
#ifndef BASE_MONEY_H
#define BASE_MONEY_H

#include <stdint.h>

#include "base/arena.h"

typedef int64_t money;

/* A million dollars. No amount is larger, so no sum of them overflows. */
#define MONEY_MAX INT64_C(1000000000000000)

/* Rounds to the nearest unit, and keeps the amount between 0 and MONEY_MAX. */
money money_from_usd(double usd);
double money_to_usd(money amount);

/* For people: "$5.00", "$0.0042". */
const char *money_format(struct arena *arena, money amount);

#endif
