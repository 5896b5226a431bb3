#include "base/format.h"

#include <inttypes.h>

#include "base/money.h"
#include "base/str.h"

const char *format_usd(struct arena *arena, double usd, bool known)
{
    return arena_printf(arena, "%s%s", known ? "" : "~", money_format(arena, money_from_usd(usd)));
}

const char *format_cost(struct arena *arena, const json_t *object)
{
    bool known = !json_is_false(js_at(object, "cost_known"));
    return format_usd(arena, js_num(object, "cost_usd", 0), known);
}

const char *format_duration(struct arena *arena, int64_t ms)
{
    int64_t seconds = ms / 1000;
    if (seconds < 60)
        return arena_printf(arena, "%" PRId64 ".%" PRId64 " s", seconds, ms % 1000 / 100);
    return arena_printf(arena, "%" PRId64 " min %02" PRId64 " s", seconds / 60, seconds % 60);
}

const char *format_number(struct arena *arena, int64_t number)
{
    if (number < 1000)
        return arena_printf(arena, "%" PRId64, number);
    return arena_printf(arena, "%s,%03" PRId64, format_number(arena, number / 1000), number % 1000);
}

const char *format_count(struct arena *arena, int64_t count, const char *noun)
{
    return arena_printf(arena, "%s %s%s", format_number(arena, count), noun, count == 1 ? "" : "s");
}

const char *format_bytes(struct arena *arena, int64_t bytes)
{
    if (bytes < (int64_t)KIB)
        return format_count(arena, bytes, "byte");
    bool small = bytes < (int64_t)MIB;
    return arena_printf(arena, "%.1f %s", (double)bytes / (double)(small ? KIB : MIB),
                        small ? "KiB" : "MiB");
}

const char *format_names(struct arena *arena, const json_t *names)
{
    return str_join(arena, js_names(arena, names), ", ");
}
