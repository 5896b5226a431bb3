#include "base/list.h"

#include <string.h>

size_t list_length(const char *const *list)
{
    size_t length = 0;
    while (list[length])
        length++;
    return length;
}

const char **list_join(struct arena *arena, const char *const *first, const char *const *second)
{
    size_t before = list_length(first), after = list_length(second);
    const char **list = arena_array(arena, before + after + 1, sizeof *list);
    memcpy(list, first, before * sizeof *list);
    memcpy(list + before, second, after * sizeof *list);
    return list;
}
