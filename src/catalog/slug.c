#include "catalog/slug.h"

#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "os/path.h"
#include "os/random.h"

#define SLUG_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._:-"

enum {
    LONGEST_SLUG = 64
};

const char *slug_of(struct arena *arena, const char *name)
{
    name = path_name(name);
    name += strspn(name, ".");
    char *slug = arena_strndup(arena, name, MIN(strlen(name), LONGEST_SLUG));
    for (char *at = slug; *at; at++)
        if (!strchr(SLUG_BYTES, *at))
            *at = '-';
    return *slug ? slug : "model";
}

/* Case is ignored, because an export may land on a file system that ignores it. */
static size_t uses(const char *const *slugs, size_t count, const char *slug)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += slugs[i] && !strcasecmp(slugs[i], slug);
    return found;
}

int slugs_assign(struct arena *arena, struct panel *panel, struct error *err)
{
    const char *wanted[PANEL_LIMIT] = {0}, *given[PANEL_LIMIT] = {0};
    for (size_t i = 0; i < panel->count; i++) {
        const struct panellist *who = panel->members[i];
        wanted[i] = slug_of(arena, who->slug ? who->slug : who->name);
        if (who->slug && strcmp(who->slug, wanted[i]))
            return fail_with(err, ERROR_INVALID_INPUT,
                             "\"%.80s\" cannot be a slug. Use up to %d letters, digits, dashes, "
                             "underscores and dots, such as \"%s\".",
                             who->slug, LONGEST_SLUG, wanted[i]);
    }
    for (size_t i = 0; i < panel->count; i++) {
        const char *slug = wanted[i];
        for (int number = 1; uses(wanted, panel->count, slug) > (slug == wanted[i]) ||
                             uses(given, panel->count, slug);
             number++)
            slug = arena_printf(arena, "%s-%d", wanted[i], number);
        panel->members[i]->slug = given[i] = slug;
    }
    return 0;
}

void slugs_blind(struct arena *arena, struct panel *panel)
{
    size_t order[PANEL_LIMIT];
    hash_shuffle(random_bits(), order, panel->count);
    for (size_t i = 0; i < panel->count; i++)
        panel->members[i]->slug = arena_printf(arena, "panellist-%zu", order[i] + 1);
}
