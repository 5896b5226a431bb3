#include "methods/workflow/material.h"

#include "base/str.h"
#include "base/template.h"
#include "catalog/pi.h"
#include "catalog/workflow.h"
#include "context/screen.h"
#include "methods/outbound.h"
#include "methods/question.h"
#include "methods/workflow/bounds.h"

/* Pi always offers its conversation, which is taken only if the workflow asks for it. */
static const char *find_conversation(const struct setup *setup, const json_t *workflow)
{
    const struct pi *pi = setup->catalog->pi;
    const char *text = js_str(setup->args, "context");
    if (!text && pi && js_true(workflow, "context"))
        text = js_str(pi->facts, "conversation");
    return str_blank(text) ? NULL : text;
}

/* Screening comes first: half of a secret would no longer look like one. */
static const char *prepare_conversation(const struct setup *setup, const char *text, json_t *notes)
{
    json_t *found = js_own(setup->arena, json_array());
    text = screen_outbound(setup->catalog, setup->arena, text, found);
    text = bounds_cut(setup->arena, text, CONVERSATION_CHARS, "The conversation", notes);
    js_each (find, found)
        js_push(notes,
                json_sprintf("Redacted from the conversation: %s, line %lld.",
                             js_str_or(find, "kind", ""), (long long)js_int(find, "line", 0)));
    return text;
}

int material_resolve(const struct setup *setup, const char *name, const json_t *workflow,
                     json_t *inputs, struct error *err)
{
    json_t *notes = js_set(inputs, "notes", json_array());
    const char *request = js_str(setup->args, "prompt");
    const char *conversation = find_conversation(setup, workflow);
    bool is_built_in = !workflow_file(setup->catalog, name);
    /* The user's own workflow may hold its whole question. Those that are built in do not. */
    if (is_built_in && !request && !conversation)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "The workflow %s has nothing to work on. Give it a prompt, or some "
                         "context.",
                         name);
    if (request)
        js_set_str(inputs, "request",
                   bounds_cut(setup->arena, request, REQUEST_CHARS, "The request", notes));
    if (conversation)
        js_set_str(inputs, "conversation", prepare_conversation(setup, conversation, notes));
    else if (!is_built_in && js_true(workflow, "context"))
        js_push(notes, js_text("This workflow asks for the conversation, and there was none."));
    return 0;
}

static void quote(struct arena *arena, struct prompt *prompt, const char *tag, const char *from,
                  struct part content)
{
    if (content.text)
        question_quote(arena, prompt, tag, (const char *[]){"from", from, NULL}, &content);
}

struct prompt material_prompt(struct arena *arena, const json_t *inputs, const json_t *earlier,
                              const char *instructions)
{
    struct prompt prompt = {.system_prompt = template_fill(arena, "workflow", NULL)};
    quote(arena, &prompt, "conversation", NULL,
          (struct part){.text = js_str(inputs, "conversation"),
                        .label = "the conversation",
                        .rank = RANK_MATERIAL});
    quote(arena, &prompt, "request", NULL,
          (struct part){
              .text = js_str(inputs, "request"), .label = "the request", .rank = RANK_QUESTION});
    prompt.last_shared = prompt.last;
    js_each (output, earlier) {
        const char *label = js_str_or(output, "label", "");
        quote(arena, &prompt, "output", label,
              (struct part){.text = js_str(output, "text"),
                            .label = arena_printf(arena, "the output of %s", label),
                            .rank = RANK_ANSWER});
    }
    quote(arena, &prompt, "instructions", NULL,
          (struct part){.text = instructions, .label = "the instructions", .rank = RANK_FIXED});
    return prompt;
}
