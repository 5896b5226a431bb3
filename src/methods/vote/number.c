#include "methods/vote/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"

#define DIGITS "0123456789"
#define ZEROS "000000000000000000000000000000"

/* top / bottom * 10^power */
struct number {
    int64_t top, bottom;
    long power;
};

static bool take(const char **at, const char *word)
{
    const char *start = *at + strspn(*at, " ");
    if (!str_starts(start, word))
        return false;
    *at = start + strlen(word);
    return true;
}

static bool take_digits(const char **at, int64_t *value)
{
    for (size_t count = strspn(*at, DIGITS); count--; (*at)++)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, **at - '0', value))
            return false;
    return true;
}

static void take_exponent(const char **at, struct number *number)
{
    const char *next = *at;
    if (*next == 'e' || *next == 'E')
        next++;
    else if (!(take(&next, "*") || take(&next, "x")) || !take(&next, "10^"))
        return;
    bool bracketed = take(&next, "(");
    size_t sign = *next == '-' || *next == '+', digits = strspn(next + sign, DIGITS);
    const char *end = next + sign + digits;
    if (!digits || digits > 4 || (bracketed && !take(&end, ")")))
        return;
    number->power += strtol(next, NULL, 10);
    *at = end;
}

static bool take_decimal(const char **at, struct number *number)
{
    *at += strspn(*at, " ");
    *number = (struct number){.bottom = 1};
    size_t whole = strspn(*at, DIGITS);
    /* A leading zero marks a code, such as 007, in which every digit counts. */
    if ((whole > 1 && **at == '0') || !take_digits(at, &number->top))
        return false;
    while (number->top && whole <= 3 && **at == ',' && strspn(*at + 1, DIGITS) == 3) {
        (*at)++;
        if (!take_digits(at, &number->top))
            return false;
    }
    size_t places = **at == '.' ? strspn(*at + 1, DIGITS) : 0;
    *at += places > 0;
    number->power = -(long)places;
    if (!(whole + places) || !take_digits(at, &number->top))
        return false;
    take_exponent(at, number);
    return true;
}

/* Lowest terms, with every factor of ten in the power, so that equal values have equal fields. */
static bool reduce(struct number *number)
{
    int64_t divisor = number->top;
    for (int64_t other = number->bottom; other;) {
        int64_t remainder = divisor % other;
        divisor = other;
        other = remainder;
    }
    number->top /= divisor;
    number->bottom /= divisor;
    while (number->bottom % 2 == 0 || number->bottom % 5 == 0) {
        int64_t factor = number->bottom % 2 ? 5 : 2;
        number->bottom /= factor;
        number->power--;
        if (__builtin_mul_overflow(number->top, 10 / factor, &number->top))
            return false;
    }
    for (; number->top && number->top % 10 == 0; number->power++)
        number->top /= 10;
    return true;
}

const char *number_spell(struct arena *arena, const char *text, const char **rest)
{
    const char *sign = !take(&text, "+") && take(&text, "-") ? "-" : "";
    take(&text, "$");
    struct number number, under;
    if (!take_decimal(&text, &number))
        return NULL;
    const char *slash = text;
    if (take(&slash, "/") && take_decimal(&slash, &under) && under.top) {
        number.bottom = under.top;
        number.power -= under.power;
        text = slash;
    }
    if (take(&text, "%") || take(&text, "percent") || take(&text, "per cent"))
        number.power -= 2;
    if (!reduce(&number))
        return NULL;

    *rest = text;
    if (!number.top)
        return "0";
    if (number.bottom == 1 && number.power >= 0 && number.power < (long)sizeof ZEROS)
        return arena_printf(arena, "%s%" PRId64 "%.*s", sign, number.top, (int)number.power, ZEROS);
    return arena_printf(arena, "%s%" PRId64 "/%" PRId64 "*10^%ld", sign, number.top, number.bottom,
                        number.power);
}
