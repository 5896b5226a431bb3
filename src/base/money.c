#include "base/money.h"

#include <inttypes.h>
#include <math.h>

#define DOLLAR INT64_C(1000000000)

money money_from_usd(double usd)
{
    return usd > 0 ? llround(fmin(usd * (double)DOLLAR, (double)MONEY_MAX)) : 0;
}

double money_to_usd(money amount)
{
    return (double)amount / (double)DOLLAR;
}

const char *money_format(struct arena *arena, money amount)
{
    int places = 2;
    money step = DOLLAR / 100;
    /* Show two digits that mean something, unless the amount is exact without them. */
    for (; amount < 10 * step && amount % step && places < 6; step /= 10)
        places++;
    money rounded = (amount + step / 2) / step * step;
    return arena_printf(arena, "$%" PRId64 ".%0*" PRId64, rounded / DOLLAR, places,
                        rounded % DOLLAR / step);
}
