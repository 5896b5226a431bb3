#include "catalog/advisor.h"

#include <string.h>

#include "base/str.h"
#include "catalog/catalog.h"

/* Each is a whole process, often of several hundred megabytes. */
enum {
    DEFAULT_CONCURRENCY = 8
};

struct found_advisor {
    const char *name, *model;
    struct provider provider;
    struct found_advisor *next;
};

const struct provider *advisor_provider(struct catalog *catalog, const char *name,
                                        const char *model)
{
    model = model ? model : "";
    for (struct found_advisor *found = catalog->advisors; found; found = found->next)
        if (!strcmp(found->name, name) && !strcmp(found->model, model))
            return &found->provider;
    const json_t *row = catalog_row(catalog, "agents", name);
    if (!row || !catalog->finder || !json_object_get(js_at(catalog->built_in, "agents"), name))
        return NULL;

    /* Whatever its settings say, a CLI is not trusted to stay on this machine. */
    bool is_aggregator = str_eq(js_str(row, "privacy_tier"), privacy_names[PRIVACY_AGGREGATOR]);
    int64_t concurrency = js_int(row, "concurrency", DEFAULT_CONCURRENCY);
    struct found_advisor *found = arena_alloc(catalog->arena, sizeof *found);
    found->name = arena_strdup(catalog->arena, name);
    found->model = arena_strdup(catalog->arena, model);
    found->provider = (struct provider){
        .name = arena_printf(catalog->arena, ADVISOR_PREFIX "%s", name),
        .privacy = is_aggregator ? PRIVACY_AGGREGATOR : PRIVACY_FIRST_PARTY,
        .concurrency = (int)MIN(MAX(concurrency, 1), INT16_MAX),
        .advisor = catalog->finder->look(catalog, found->name, *model ? found->model : NULL),
        .row = row,
    };
    found->next = catalog->advisors;
    catalog->advisors = found;
    return &found->provider;
}

const struct advisor *advisor_find(struct catalog *catalog, const char *name, const char *model)
{
    const struct provider *provider = advisor_provider(catalog, name, model);
    return provider ? provider->advisor : NULL;
}

const char *advisor_describe_access(const struct advisor *advisor)
{
    static const char *const sentences[] = {
        [ACCESS_SIGNED_IN] = "Signed in, so its calls count as free.",
        [ACCESS_KEY] = "Not signed in: it runs on your API key, and is priced.",
        [ACCESS_OWN_SETUP] = "It runs on the provider in its own settings, and is priced.",
    };
    return advisor->access == ACCESS_NONE ? advisor->problem : sentences[advisor->access];
}

const char *advisor_id(struct catalog *catalog, const char *name)
{
    return catalog_row(catalog, "agents", name)
               ? arena_printf(catalog->arena, ADVISOR_PREFIX "%s", name)
               : name;
}

const char *advisor_signed_in_for(struct catalog *catalog, const char *vendor)
{
    for (const char **name = catalog_names(catalog, "agents"); *name; name++) {
        if (!str_eq(js_str(catalog_row(catalog, "agents", *name), "vendor"), vendor))
            continue;
        const struct advisor *advisor = advisor_find(catalog, *name, NULL);
        if (advisor && advisor->access == ACCESS_SIGNED_IN)
            return *name;
    }
    return NULL;
}
