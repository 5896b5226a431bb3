#include "lib/uri_form.h"

#include "base/alloc.h"
#include "methods/uri.h"

#define USUAL_ROOM 256
#define URI_LIMIT MIB

/* NULL if the formatter declines, or never has room enough. */
static const char *format_uri(const struct uri_form *form, struct arena *arena,
                              const struct consult_resource *resource)
{
    for (size_t room = USUAL_ROOM; room <= URI_LIMIT;) {
        char *uri = arena_alloc(arena, room);
        int length = form->format(form->data, resource, uri, room);
        if (length < 0)
            return NULL;
        if ((size_t)length < room)
            return arena_strndup(arena, uri, (size_t)length);
        room = MAX((size_t)length + 1, 2 * room);
    }
    return NULL;
}

static void rewrite(const struct uri_form *form, struct arena *arena, json_t *value)
{
    const char *key, *own = js_str(value, "resource_uri");
    json_t *member;
    json_object_foreach (value, key, member)
        rewrite(form, arena, member);
    js_each (item, value)
        rewrite(form, arena, item);

    const char **path = uri_split(arena, own);
    if (!path[0] || !path[1] || !path[2])
        return;
    struct consult_resource resource = {path[0], path[1], path[2]};
    js_set_optional(value, "resource_uri", format_uri(form, arena, &resource));
}

json_t *uri_form_apply(const struct uri_form *form, struct arena *arena, const json_t *result)
{
    /* A result may hold one object in two places, and a copy does not. */
    json_t *copy = js_own(arena, must(json_deep_copy(result)));
    if (form->format)
        rewrite(form, arena, copy);
    return copy;
}
