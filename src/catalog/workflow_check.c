/* The shape that a workflow must have. No key is let through unread: a slip would cost money. */
#include <string.h>

#include "base/str.h"
#include "catalog/workflow.h"

enum {
    LONGEST_NAME = 64
};

/* A place in the file, both as keys and as people say it. Passed by value, on the way down. */
struct place {
    struct arena *arena;
    struct config_fault *fault;
    size_t depth;
    const char *words;
};

static struct place enter(struct place place, const char *key)
{
    place.fault->keys[place.depth++] = key;
    return place;
}

static struct place enter_item(struct place place, const char *list, const char *noun, size_t index)
{
    place = enter(enter(place, list), arena_printf(place.arena, "%zu", index));
    place.words = arena_printf(place.arena, "%s, %s %zu", place.words, noun, index + 1);
    return place;
}

/* `field` is NULL when the fault is with the whole of what is there. */
static bool refuse(struct place place, const char *field, const char *complaint)
{
    enter(enter(place, field), NULL);
    place.fault->message =
        field ? arena_printf(place.arena, "%s: \"%s\" %s", place.words,
                             str_excerpt(place.arena, field, LONGEST_NAME), complaint)
              : arena_printf(place.arena, "%s %s", place.words, complaint);
    return false;
}

static bool check_fields(struct place place, const json_t *value, const char *const *fields)
{
    const char *list = str_join(place.arena, fields, ", ");
    if (!json_is_object(value))
        return refuse(place, NULL,
                      arena_printf(place.arena, "must be an object. Its fields are %s.", list));
    for (const char **key = js_names(place.arena, value); *key; key++)
        if (str_index(fields, *key) < 0)
            return refuse(place, *key,
                          arena_printf(place.arena, "is not a field here.%s The fields are %s.",
                                       str_suggest(place.arena, *key, fields), list));
    return true;
}

static bool check_optional_text(struct place place, const json_t *object, const char *field)
{
    const json_t *value = js_at(object, field);
    return !value || json_is_null(value) || json_is_string(value) ||
           refuse(place, field, "must be a string.");
}

static bool check_list(struct place place, const json_t *object, const char *field, size_t limit)
{
    size_t count = json_array_size(js_at(object, field));
    if (!count)
        return refuse(place, field,
                      arena_printf(place.arena, "must be a list of 1 to %zu.", limit));
    return count <= limit ||
           refuse(place, field,
                  arena_printf(place.arena, "has %zu entries, and the limit is %zu. Remove some.",
                               count, limit));
}

static bool check_consultant(struct place place, const json_t *consultant)
{
    static const char *const fields[] = {"alias", "prompt", "label", NULL};
    if (!json_is_string(consultant) && !check_fields(place, consultant, fields))
        return false;
    if (str_blank(workflow_alias(consultant)))
        return refuse(place, "alias", "must be the name of a model.");
    return check_optional_text(place, consultant, "prompt") &&
           check_optional_text(place, consultant, "label");
}

static bool check_stage(struct place place, const json_t *stage)
{
    static const char *const fields[] = {"prompt", "consultants", NULL};
    if (!check_fields(place, stage, fields) || !check_optional_text(place, stage, "prompt") ||
        !check_list(place, stage, "consultants", WORKFLOW_CONSULTANT_LIMIT))
        return false;
    js_each (each, js_at(stage, "consultants")) {
        if (!check_consultant(enter_item(place, "consultants", "consultants entry", each_index),
                              each))
            return false;
    }
    return true;
}

/* It is typed as one word of a command. */
static bool is_name(const char *name)
{
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at <= ' ')
            return false;
    return *name && *name != '-' && strlen(name) <= LONGEST_NAME;
}

static bool check_workflow(struct place place, const char *name, const json_t *workflow,
                           bool has_namesake)
{
    static const char *const fields[] = {"description", "context", "stages", NULL};
    place = enter(place, name);
    place.words =
        arena_printf(place.arena, "workflow \"%s\"", str_excerpt(place.arena, name, LONGEST_NAME));
    if (!is_name(name))
        return refuse(place, NULL,
                      "needs another name: one word of up to 64 bytes, with no dash in front.");
    if (!check_fields(place, workflow, fields) ||
        !check_optional_text(place, workflow, "description"))
        return false;
    const json_t *context = js_at(workflow, "context");
    if (context && !json_is_null(context) && !json_is_boolean(context))
        return refuse(place, "context", "must be true or false.");
    if (has_namesake && !js_at(workflow, "stages"))
        return true;
    if (!check_list(place, workflow, "stages", WORKFLOW_STAGE_LIMIT))
        return false;
    js_each (stage, js_at(workflow, "stages"))
        if (!check_stage(enter_item(place, "stages", "stage", stage_index), stage))
            return false;
    return true;
}

bool workflows_check(struct arena *arena, const json_t *workflows, const json_t *below,
                     struct config_fault *fault)
{
    struct place place = enter((struct place){arena, fault, 0, "workflows"}, "workflows");
    if (workflows && !json_is_null(workflows) && !json_is_object(workflows))
        return refuse(place, NULL, "must be an object, in braces.");
    if (json_object_size(workflows) > WORKFLOW_LIMIT)
        return refuse(place, NULL,
                      arena_printf(arena, "has %zu entries, and the limit is %d. Remove some.",
                                   json_object_size(workflows), WORKFLOW_LIMIT));
    const char *name;
    json_t *workflow;
    json_object_foreach ((json_t *)workflows, name, workflow)
        if (!json_is_null(workflow) &&
            !check_workflow(place, name, workflow, json_object_get(below, name)))
            return false;
    return true;
}
