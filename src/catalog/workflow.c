#include "catalog/workflow.h"

#include "base/str.h"
#include "catalog/config.h"

void workflows_add(struct catalog *catalog, const json_t *workflows, const char *path,
                   const char *under)
{
    json_t *all = js_at(catalog->settings, "workflows");
    if (!all)
        all = js_set(catalog->settings, "workflows", json_object());
    const char *name;
    json_t *workflow;
    json_object_foreach ((json_t *)workflows, name, workflow) {
        if (!js_at(workflow, "stages"))
            continue;
        json_object_del(all, name);
        json_t *source = js_set(catalog->workflow_sources, name, json_object());
        js_set_str(source, "path", path);
        js_set_optional(source, "under", under);
    }
    js_merge(all, workflows);
}

const json_t *workflow_find(const struct catalog *catalog, const char *name, struct error *err)
{
    const json_t *workflow = catalog_row(catalog, "workflows", name);
    if (workflow)
        return workflow;
    struct arena *arena = catalog->arena;
    const char **names = catalog_names(catalog, "workflows");
    return fail_null(err, ERROR_INVALID_INPUT, "There is no workflow called \"%s\".%s %s%s.",
                     str_excerpt(arena, name, 60), str_suggest(arena, name, names),
                     *names ? "Use one of " : "Add one to \"workflows\" in config.json",
                     str_join(arena, names, ", "));
}

const char *workflow_file(const struct catalog *catalog, const char *name)
{
    return js_str(json_object_get(catalog->workflow_sources, name), "path");
}

void workflow_blame(const struct catalog *catalog, const char *name, size_t stage,
                    size_t consultant, struct error *err)
{
    struct arena *arena = catalog->arena;
    error_prefix(err, "workflow \"%s\", stage %zu, consultants entry %zu: ", name, stage + 1,
                 consultant + 1);
    const json_t *source = json_object_get(catalog->workflow_sources, name);
    const char *keys[] = {"workflows",   name,
                          "stages",      arena_printf(arena, "%zu", stage),
                          "consultants", arena_printf(arena, "%zu", consultant),
                          NULL};
    error_prefix(
        err, "%s: ", config_place(arena, js_str(source, "path"), js_str(source, "under"), keys));
}

const char *workflow_alias(const json_t *consultant)
{
    return json_is_string(consultant) ? json_string_value(consultant) : js_str(consultant, "alias");
}
