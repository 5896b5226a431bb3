#include "methods/question.h"

#include <string.h>

#include "base/str.h"
#include "base/template.h"
#include "context/attachment.h"
#include "methods/uri.h"

int question_resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    json_t *attachments =
        attachments_load(setup->arena, js_at(setup->args, "attachments"), setup->roots, err);
    if (!attachments)
        return -1;
    js_copy(inputs, setup->args, "prompt");
    js_set(inputs, "attachments", json_incref(attachments));
    js_copy(inputs, js_at(setup->catalog->settings, "defaults"), "effort");
    js_copy(inputs, setup->args, "effort");
    js_copy(inputs, setup->args, "max_output_tokens");
    return 0;
}

static const char *without_closing(struct arena *arena, const char *text, const char *tag)
{
    const char *closing = arena_printf(arena, "</%s", tag);
    if (!strstr(text, "</") || !str_mentions(text, closing))
        return text;
    struct buf safe = {0};
    for (const char *found; (found = strcasestr(text, closing)); text = found + 1) {
        buf_add(&safe, text, (size_t)(found - text));
        buf_puts(&safe, "<\\");
    }
    buf_puts(&safe, text);
    return buf_finish(&safe, arena);
}

void question_quote(struct arena *arena, struct prompt *prompt, const char *tag,
                    const char *const *attributes, const struct part *content)
{
    struct buf opening = {0};
    buf_printf(&opening, "<%s", tag);
    for (; attributes && attributes[0]; attributes += 2) {
        if (!attributes[1])
            continue;
        const char *value = str_replace(arena, str_excerpt(arena, attributes[1], 300), "\"", "'");
        buf_printf(&opening, " %s=\"%s\"", attributes[0], str_replace(arena, value, "<", "&lt;"));
    }
    buf_puts(&opening, ">\n");
    prompt_add(arena, prompt, buf_finish(&opening, arena));
    prompt_add_trimmable(arena, prompt, content->rank, content->label,
                         without_closing(arena, content->text, tag));
    prompt_add(arena, prompt,
               arena_printf(arena, "%s</%s>\n\n", str_ends(content->text, "\n") ? "" : "\n", tag));
}

struct request question_request(struct arena *arena, const json_t *inputs,
                                const struct panellist *who, const char *role)
{
    struct request request = {
        .who = who,
        .role = role,
        .slug = who->slug,
        .effort = js_str(inputs, "effort"),
        .max_output = js_int(inputs, "max_output_tokens", 0),
        .prompt.system_prompt = template_fill(arena, "system", NULL),
    };
    struct prompt *prompt = &request.prompt;
    js_each (attachment, js_at(inputs, "attachments")) {
        struct part content = {js_str_or(attachment, "text", ""), js_str(attachment, "label"),
                               RANK_MATERIAL, NULL};
        question_quote(arena, prompt, "attachment", (const char *[]){"name", content.label, NULL},
                       &content);
    }
    /* The mark goes after the attachments, which the next question about them will repeat. */
    prompt->last_shared = prompt->last;
    struct part question = {js_str_or(inputs, "prompt", ""), "the question", RANK_QUESTION, NULL};
    question_quote(arena, prompt, "question", NULL, &question);
    if (!prompt->last_shared)
        prompt->last_shared = prompt->last;
    return request;
}

void question_describe(struct arena *arena, const json_t *inputs, const char *run_id,
                       json_t *outcome)
{
    if (!js_at(inputs, "attachments.0"))
        return;
    json_t *list = js_set(outcome, "attachments", json_array());
    js_each (attachment, js_at(inputs, "attachments")) {
        json_t *entry = js_push(list, json_copy(attachment));
        json_object_del(entry, "text");
        js_set_str(entry, "resource_uri", uri_attachment(arena, run_id, json_array_size(list)));
    }
}
