#include "setup/hook_edit.h"

#include <string.h>

#include "base/alloc.h"
#include "base/str.h"
#include "peers/hooks.h"

#define HOOKS "hooks"

struct editor {
    const struct document *document;
    const char *agent; /* NULL to keep no hook */
    struct server server;
    bool *is_present; /* for each row of peer_hooks */
    struct hook_edit *edit;
    struct error *err;
};

static void put(struct editor *editor, const char *const *keys, const json_t *value)
{
    struct hook_edit *edit = editor->edit;
    edit->text = document_edit(editor->document, edit->text, keys, value, editor->err);
}

static void note(struct editor *editor, char sign, const char *event, const json_t *handler)
{
    editor->edit->diff = arena_printf(editor->document->arena, "%s%c %s: %s\n", editor->edit->diff,
                                      sign, event, js_str(handler, "command"));
}

/* The wanted hook that a handler of ours stands for, unless another already does. */
static const struct peer_hook *claim(struct editor *editor, const char *event, const char *command)
{
    for (const struct peer_hook *hook = peer_hooks; hook->agent; hook++) {
        bool *is_present = &editor->is_present[hook - peer_hooks];
        if (!*is_present && str_eq(hook->agent, editor->agent) && str_eq(hook->event, event) &&
            strstr(command, hook->arguments)) {
            *is_present = true;
            return hook;
        }
    }
    return NULL;
}

/* What a handler of ours should become, with the user's changes to it, or NULL if it should go. */
static json_t *mend(struct editor *editor, const char *event, const json_t *handler)
{
    struct arena *arena = editor->document->arena;
    const struct peer_hook *hook = claim(editor, event, js_str(handler, "command"));
    if (!hook)
        return NULL;
    json_t *fresh = peer_hook_handler(arena, hook, editor->server.program, editor->server.home);
    json_t *mended = js_own(arena, must(json_deep_copy(handler)));
    js_copy(mended, fresh, "command");
    json_object_update_missing(mended, fresh);
    return mended;
}

/* Lists are walked from the end, so that a removal moves nothing that is still to come. */
static bool edit_group_and_tell_if_emptied(struct editor *editor, const char *event,
                                           const char *group_key, const json_t *handlers)
{
    size_t removed = 0;
    for (size_t i = json_array_size(handlers); i-- > 0;) {
        const json_t *handler = json_array_get(handlers, i);
        if (!peer_hook_is_ours(js_str(handler, "command")))
            continue;
        editor->edit->had_ours = true;
        const json_t *mended = mend(editor, event, handler);
        if (json_equal(mended, handler))
            continue;
        const char *key = arena_printf(editor->document->arena, "%zu", i);
        put(editor, KEYS(HOOKS, event, group_key, HOOKS, key), mended);
        note(editor, '-', event, handler);
        if (mended)
            note(editor, '+', event, mended);
        removed += !mended;
    }
    return removed && removed == json_array_size(handlers);
}

static bool edit_event_and_tell_if_emptied(struct editor *editor, const char *event,
                                           const json_t *groups)
{
    size_t removed = 0;
    for (size_t i = json_array_size(groups); i-- > 0;) {
        const char *key = arena_printf(editor->document->arena, "%zu", i);
        if (edit_group_and_tell_if_emptied(editor, event, key,
                                           js_at(json_array_get(groups, i), HOOKS))) {
            put(editor, KEYS(HOOKS, event, key), NULL);
            removed++;
        }
    }
    return removed && removed == json_array_size(groups);
}

static void edit_present(struct editor *editor, const json_t *original)
{
    *editor->edit = (struct hook_edit){.text = editor->document->text, .diff = ""};
    size_t total = 0, removed = 0;
    while (peer_hooks[total].agent)
        total++;
    editor->is_present = arena_array(editor->document->arena, total, sizeof(bool));

    json_t *events = js_at(editor->document->root, HOOKS), *groups;
    const char *event;
    json_object_foreach (events, event, groups) {
        if (edit_event_and_tell_if_emptied(editor, event, groups) &&
            !edit_find(original, KEYS(HOOKS, event))) {
            put(editor, KEYS(HOOKS, event), NULL);
            removed++;
        }
    }
    if (removed && removed == json_object_size(events) && !js_at(original, HOOKS))
        put(editor, KEYS(HOOKS), NULL);
}

static int append(struct editor *editor, const struct peer_hook *hook)
{
    const struct document *document = editor->document;
    const json_t *events = js_at(document->root, HOOKS);
    const json_t *groups = json_object_get(events, hook->event);
    if ((events && !json_is_object(events)) || (groups && !json_is_array(groups)))
        return fail_with(editor->err, ERROR_INVALID_INPUT,
                         "%s: hooks is not a list of hooks for each event. Mend it and try again.",
                         document->name);
    struct arena *arena = document->arena;
    json_t *handler = peer_hook_handler(arena, hook, editor->server.program, editor->server.home);
    json_t *group = js_own(arena, must(json_pack("{s[O]}", HOOKS, handler)));
    const json_t *so_far = edit_read(arena, document->format, editor->edit->text, editor->err);
    if (edit_find(so_far, KEYS(HOOKS, hook->event)))
        put(editor, KEYS(HOOKS, hook->event, "-"), group);
    else
        put(editor, KEYS(HOOKS, hook->event), js_own(arena, must(json_pack("[O]", group))));
    note(editor, '+', hook->event, handler);
    return 0;
}

int hook_edit_add(const struct document *document, const char *agent, struct server server,
                  struct hook_edit *edit, struct error *err)
{
    struct editor editor = {document, agent, server, .edit = edit, .err = err};
    edit_present(&editor, NULL);
    for (const struct peer_hook *hook = peer_hooks; hook->agent && edit->text; hook++)
        if (str_eq(hook->agent, agent) && !editor.is_present[hook - peer_hooks] &&
            append(&editor, hook) < 0)
            return -1;
    return edit->text ? 0 : -1;
}

int hook_edit_remove(const struct document *document, const json_t *original,
                     struct hook_edit *edit, struct error *err)
{
    struct editor editor = {document, .edit = edit, .err = err};
    edit_present(&editor, original);
    return edit->text ? 0 : -1;
}
