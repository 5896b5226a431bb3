#include "catalog/lineage.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "os/clock.h"

#define DIGITS "0123456789"

/* The id with "#" for a version and "@" for a date or size: "deepseek-v#-pro-@". */
static const char *line_of(struct arena *arena, const char *id)
{
    struct buf line = {0};
    while (*id) {
        size_t digits = strspn(id, DIGITS);
        bool more_version = str_ends(line.data, "#.") || str_ends(line.data, "#-");
        if (!digits)
            buf_putc(&line, *id);
        else if (id[digits] == 'b')
            buf_add(&line, id, digits); /* a size in billions names another model */
        else if (digits <= 2 && more_version)
            buf_truncate(&line, line.length - 1);
        else
            buf_putc(&line, digits <= 2 ? '#' : '@');
        id += MAX(digits, 1);
    }
    return buf_finish(&line, arena);
}

bool lineage_same_line(struct arena *arena, const char *a, const char *b)
{
    return !strcmp(line_of(arena, a), line_of(arena, b));
}

/* The next number of an id, or 0 when there is none. */
static long next_number(const char **id)
{
    char *end;
    *id += strcspn(*id, DIGITS);
    long number = strtol(*id, &end, 10);
    *id = end;
    return number;
}

int lineage_compare(const char *a, const char *b)
{
    while (*a || *b) {
        long first = next_number(&a), second = next_number(&b);
        if (first != second)
            return first < second ? -1 : 1;
    }
    return 0;
}

const char *lineage_retired_on(const struct catalog *catalog, const char *id)
{
    const char *day = js_str(catalog_row(catalog, "retired", id), "on");
    return day && strcmp(day, clock_day(catalog->arena, clock_wall_ms())) <= 0 ? day : NULL;
}

/* The id of an alias on the same provider as `id`, or NULL. */
static const char *route_beside(struct arena *arena, const json_t *row, const char *id)
{
    if (str_starts(id, "openrouter/") && js_str(row, "openrouter"))
        return arena_printf(arena, "openrouter/%s", js_str(row, "openrouter"));
    return js_str(row, "model");
}

const char *lineage_advice(const struct catalog *catalog, const char *id)
{
    struct arena *arena = catalog->arena;
    const char *named = js_str(catalog_row(catalog, "retired", id), "successor");
    const char *alias;
    json_t *row;
    json_object_foreach (js_at(catalog->settings, "models"), alias, row) {
        const char *next = route_beside(arena, row, id);
        bool follows =
            named ? !strcmp(alias, named)
                  : next && lineage_same_line(arena, next, id) && lineage_compare(next, id) > 0;
        if (follows)
            return arena_printf(arena, " Its successor is %s (%s).", alias, next);
    }
    return "";
}
