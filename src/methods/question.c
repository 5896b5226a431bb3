#include "methods/question.h"

#include <string.h>

#include "base/str.h"
#include "base/template.h"
#include "context/attachment.h"
#include "context/image.h"
#include "context/screen.h"
#include "methods/outbound.h"
#include "methods/passages.h"
#include "methods/uri.h"

/* Secrets are taken out before the text is stored, so they are not on the disk twice either. */
static void screen_attachment(const struct setup *setup, json_t *attachment)
{
    json_t *found = js_own(setup->arena, json_array());
    const char *text =
        screen_outbound(setup->catalog, setup->arena, js_str_or(attachment, "text", ""), found);
    if (!json_array_size(found))
        return;
    js_set_str(attachment, "text", text);
    js_set(attachment, "redacted", json_incref(found));
}

void question_take_effort(const struct setup *setup, json_t *inputs)
{
    js_copy(inputs, js_at(setup->catalog->settings, "defaults"), "effort");
    js_copy(inputs, setup->args, "effort");
    js_copy(inputs, setup->args, "max_output_tokens");
}

int question_gather(const struct setup *setup, json_t *inputs, struct error *err)
{
    json_t *attachments =
        attachments_load(setup->arena, js_at(setup->args, "attachments"), setup->roots, err);
    if (!attachments)
        return -1;
    js_each (attachment, attachments)
        screen_attachment(setup, attachment);
    js_set_str(inputs, "prompt", js_str_or(setup->args, "prompt", js_str(setup->args, "question")));
    js_set(inputs, "attachments", json_incref(attachments));
    question_take_effort(setup, inputs);

    /* If nobody named a folder and the server's own is not allowed, advisors get an empty one. */
    const char *folder = outbound_folder(setup, err);
    if (!folder && js_at(setup->args, "cwd"))
        return -1;
    if (!js_at(setup->args, "cwd") &&
        (!folder || (setup->roots && !roots_hold(setup->roots, folder))))
        folder = outbound_empty_folder(setup, err);
    js_set_str(inputs, "cwd", folder);
    return folder ? 0 : -1;
}

int question_resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    if (question_gather(setup, inputs, err) < 0)
        return -1;
    if (!passages_are_named(setup->args))
        return 0;
    const char *steps =
        str_join(setup->arena, js_names(setup->arena, js_at(setup->args, "prompts")), "\n");
    return passages_resolve(setup, js_str_or(inputs, "prompt", steps), setup->args, inputs, err);
}

void question_follow(const json_t *earlier, const char *answer, json_t *inputs)
{
    json_t *history = js_set(inputs, "history", json_array());
    json_array_extend(history, js_at(earlier, "history"));
    json_t *turn = js_push(history, json_object());
    js_copy(turn, earlier, "attachments");
    js_copy(turn, earlier, "prompt");
    js_set_str(turn, "answer", answer);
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
    struct part quoted = *content;
    quoted.text = without_closing(arena, content->text, tag);
    prompt_add_part(arena, prompt, &quoted);
    prompt_add(arena, prompt,
               arena_printf(arena, "%s</%s>\n\n", str_ends(content->text, "\n") ? "" : "\n", tag));
}

static struct part image_part(struct arena *arena, const json_t *attachment, size_t number)
{
    struct image *image = arena_alloc(arena, sizeof *image);
    *image = (struct image){
        .media_type = js_str(attachment, "media_type"),
        .data = js_str(attachment, "image_data"),
        .tokens = image_tokens(js_int(attachment, "width", 0), js_int(attachment, "height", 0)),
    };
    return (struct part){
        .text = template_fill(arena, "image", "number", arena_printf(arena, "%zu", number), NULL),
        .rank = RANK_FIXED,
        .image = image,
        .stand_in = template_fill(arena, "image-left-out", NULL),
    };
}

static void add_question(struct arena *arena, struct prompt *prompt, const json_t *turn,
                         enum rank rank)
{
    const struct part *before = prompt->last;
    size_t images = 0;
    js_each (attachment, js_at(turn, "attachments")) {
        struct part content = {.text = js_str_or(attachment, "text", ""), .rank = RANK_MATERIAL};
        if (js_str(attachment, "image_data"))
            content = image_part(arena, attachment, ++images);
        content.label = js_str(attachment, "label");
        question_quote(arena, prompt, "attachment", (const char *[]){"name", content.label, NULL},
                       &content);
    }
    passages_quote(arena, turn, prompt);
    /* The mark goes after any attachments, which the next question about them will repeat. */
    prompt->last_shared = prompt->last;
    struct part question = {
        .text = js_str_or(turn, "prompt", ""), .label = "the question", .rank = rank};
    question_quote(arena, prompt, "question", NULL, &question);
    if (prompt->last_shared == before)
        prompt->last_shared = prompt->last;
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
        .cwd = js_str(inputs, "cwd"),
        .prompt.system_prompt = template_fill(arena, "system", NULL),
    };
    js_each (turn, js_at(inputs, "history")) {
        add_question(arena, &request.prompt, turn, RANK_ANSWER);
        prompt_end_turn(&request.prompt);
        prompt_add_trimmable(arena, &request.prompt, RANK_ANSWER, "an earlier answer",
                             js_str_or(turn, "answer", ""));
        prompt_end_turn(&request.prompt);
    }
    add_question(arena, &request.prompt, inputs, RANK_QUESTION);
    return request;
}

void question_invite_reading(struct arena *arena, struct request *request)
{
    if (panellist_is_advisor(request->who))
        prompt_add(arena, &request->prompt,
                   arena_printf(arena, "\n\n%s", template_fill(arena, "advisor", NULL)));
}

void question_describe(struct arena *arena, const json_t *inputs, const char *run_id,
                       json_t *outcome)
{
    if (js_at(inputs, "passages"))
        js_set(outcome, "passages", passages_describe(inputs));
    if (!js_at(inputs, "attachments.0"))
        return;
    json_t *list = js_set(outcome, "attachments", json_array());
    js_each (attachment, js_at(inputs, "attachments")) {
        json_t *entry = js_push(list, json_copy(attachment));
        json_object_del(entry, "text");
        json_object_del(entry, "image_data");
        js_set_str(entry, "resource_uri", uri_attachment(arena, run_id, json_array_size(list)));
    }
}
