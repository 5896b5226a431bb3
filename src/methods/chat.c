#include "methods/chat.h"

#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "base/template.h"
#include "catalog/slug.h"
#include "context/screen.h"
#include "engine/budget.h"
#include "engine/lifecycle.h"
#include "knowledge/library.h"
#include "methods/answers.h"
#include "methods/passages.h"
#include "methods/question.h"
#include "os/random.h"
#include "store/calls.h"
#include "store/conversations.h"

enum {
    DEFAULT_MESSAGES = 5,
    EARLIER_QUERY_BYTES = 400
};

const char *const chat_modes[] = {
    "general",      "debug",          "analyzeCode", "reviewArchitecture",
    "validatePlan", "explainConcept", NULL};

int64_t chat_message_limit(const struct catalog *catalog)
{
    return MAX(js_int(catalog->settings, "defaults.max_messages", DEFAULT_MESSAGES), 1);
}

/* The model that is named, else the setting, else the first of the default panel. */
static struct panellist *choose_model(struct catalog *catalog, const char *named, struct error *err)
{
    named = named ? named : js_str(catalog->settings, "defaults.chat_model");
    if (named)
        return panellist_resolve(catalog, named, err);
    const struct panel *panel = panel_seat(catalog, NULL, err);
    return panel ? panellist_resolve(catalog, panel->members[0]->name, err) : NULL;
}

/* The panel is the model and then, only if the user has set one, its fallback. */
static int seat(const struct setup *setup, const char *named, json_t *inputs, struct error *err)
{
    const char *spare = js_str(setup->catalog->settings, "defaults.chat_fallback_model");
    struct panel panel = {0};
    struct error spare_err = {0};
    struct panellist *first = choose_model(setup->catalog, named, err);
    struct panellist *second = spare ? panellist_resolve(setup->catalog, spare, &spare_err) : NULL;
    if (spare && !second && spare_err.kind == ERROR_UNKNOWN_MODEL)
        return fail_with(err, spare_err.kind, "chat_fallback_model cannot be used. %s",
                         spare_err.message);
    if (!first && (!second || err->kind == ERROR_UNKNOWN_MODEL))
        return -1;
    if (first)
        panel.members[panel.count++] = first;
    else
        js_set_str(inputs, "unreachable", err->message);
    if (second && !(first && str_eq(first->id, second->id)))
        panel.members[panel.count++] = second;
    for (size_t i = 0; i < panel.count; i++)
        panel.members[i]->slug = NULL;
    js_set_optional(inputs, "model", first ? first->name : named);
    if (slugs_assign(setup->arena, &panel, err) < 0)
        return -1;
    js_set(inputs, "panel", panel_to_json(&panel));
    return 0;
}

static void attach_context(const struct setup *setup, json_t *inputs)
{
    const char *context = js_str(setup->args, "context");
    if (!context)
        return;
    json_t *found = js_own(setup->arena, json_array());
    const char *text = screen_outbound(setup->catalog, setup->arena, context, found);
    json_t *attachment = js_push(js_at(inputs, "attachments"),
                                 json_pack("{sssssI}", "label", "context", "source", "the caller",
                                           "bytes", (json_int_t)strlen(text)));
    js_set_str(attachment, "text", text);
    if (json_array_size(found))
        js_set(attachment, "redacted", json_incref(found));
}

/* A follow-up such as "and why?" finds nothing alone, so it is searched with what came before. */
static const char *query_for(struct arena *arena, const json_t *inputs)
{
    struct buf query = {0};
    buf_puts(&query, js_str_or(inputs, "prompt", ""));
    js_each (turn, js_at(inputs, "history"))
        buf_printf(&query, "\n%s",
                   str_excerpt(arena, js_str_or(turn, "prompt", ""), EARLIER_QUERY_BYTES));
    return buf_finish(&query, arena);
}

/* Documents that were named stay named, until a later message names others. */
static int add_passages(const struct setup *setup, const json_t *earlier, json_t *inputs,
                        struct error *err)
{
    const json_t *named = passages_are_named(setup->args) ? setup->args : js_at(earlier, "filter");
    json_t *filter = js_set(inputs, "filter", json_object());
    js_copy(filter, named, "docIds");
    js_copy(filter, named, "docTitles");
    if (passages_resolve(setup, js_str_or(inputs, "prompt", ""), filter, inputs, err) < 0)
        return -1;
    if (!earlier)
        return 0;

    /* The message alone finds a new subject, which the earlier turns would drown. */
    json_t *own = js_own(setup->arena, json_incref(js_at(inputs, "passages")));
    if (passages_resolve(setup, query_for(setup->arena, inputs), filter, inputs, err) < 0)
        return -1;
    passages_merge(inputs, own);
    return 0;
}

static int resolve_begin(const struct setup *setup, json_t *inputs, struct error *err)
{
    if (question_gather(setup, inputs, err) < 0 ||
        seat(setup, js_str(setup->args, "model"), inputs, err) < 0)
        return -1;
    attach_context(setup, inputs);
    if (add_passages(setup, NULL, inputs, err) < 0)
        return -1;
    const char *id = arena_printf(setup->arena, "c-%016" PRIx64, random_bits());
    js_set_str(inputs, "conversation_id", id);
    js_set_str(inputs, "mode", js_str_or(setup->args, "mode", chat_modes[0]));
    js_set_int(inputs, "remaining", chat_message_limit(setup->catalog) - 1);
    if (js_true(setup->args, "dry_run"))
        return 0;
    return conversations_insert(setup->store, id, setup->library->project, err);
}

static int check_open(const struct setup *setup, const json_t *conversation, struct error *err)
{
    int64_t limit = chat_message_limit(setup->catalog);
    struct run_record latest;
    if (js_int(conversation, "ended", 0))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "That conversation has ended. Begin another with consult_agent.");
    if (js_int(conversation, "messages", 0) >= limit)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "That conversation has had its %" PRId64
                         " messages. Begin another, or raise max_messages with `consult settings`.",
                         limit);
    if (run_look_up(setup->store, setup->arena, setup->catalog->home,
                    js_str(conversation, "latest_run_id"), &latest, err) < 0)
        return -1;
    if (latest.state == RUN_RUNNING)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "Its last message is still being answered. Wait for run %s, or cancel it.",
                         latest.id);
    return 0;
}

/* The inputs of the last turn that was answered, whose history and answer are added to `inputs`. */
static const json_t *recall(const struct setup *setup, const char *run_id, json_t *inputs,
                            struct error *err)
{
    struct call_records calls;
    const json_t *earlier = runs_inputs(setup->store, setup->arena, run_id, err);
    if (!earlier || calls_load(setup->store, setup->arena, run_id, &calls, err) < 0)
        return NULL;
    const char *answer = "";
    for (size_t i = 0; i < calls.count; i++)
        answer = calls.list[i].text ? calls.list[i].text : answer;
    question_follow(earlier, answer, inputs);
    return earlier;
}

static int resolve_continue(const struct setup *setup, json_t *inputs, struct error *err)
{
    const json_t *conversation =
        conversations_find(setup->store, setup->arena, setup->library->project,
                           js_str(setup->args, "conversationId"), err);
    if (!conversation || check_open(setup, conversation, err) < 0)
        return -1;
    const json_t *earlier = recall(setup, js_str(conversation, "answered_run_id"), inputs, err);
    if (!earlier)
        return -1;
    catalog_limit_privacy(setup->catalog, js_str(earlier, "max_privacy_tier"));
    if (question_gather(setup, inputs, err) < 0 ||
        seat(setup, js_str(earlier, "model"), inputs, err) < 0)
        return -1;
    js_set_str(inputs, "prompt", js_str(setup->args, "message"));
    js_copy(inputs, earlier, "conversation_id");
    js_copy(inputs, earlier, "mode");
    js_set_int(inputs, "remaining",
               chat_message_limit(setup->catalog) - js_int(conversation, "messages", 0) - 1);
    return add_passages(setup, earlier, inputs, err);
}

static const char *causes(struct arena *arena, const json_t *inputs, struct answer *const *tries,
                          size_t count)
{
    struct buf text = {0};
    buf_puts(&text, js_str_or(inputs, "unreachable", ""));
    for (size_t i = 0; i < count; i++) {
        buf_separate(&text, " ");
        buf_printf(&text, "%s",
                   tries[i]
                       ? arena_printf(arena, "%s: %s", tries[i]->request->slug, tries[i]->error)
                       : "");
    }
    return str_trim(arena, buf_finish(&text, arena));
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    const struct panel *panel = panel_from_json(arena, js_at(inputs, "panel"));
    int mode = str_index(chat_modes, js_str(inputs, "mode"));
    const char *instructions =
        template_fill(arena, arena_printf(arena, "chat-%s", chat_modes[MAX(mode, 0)]), NULL);
    struct request *requests = arena_array(arena, panel->count, sizeof *requests);
    for (size_t i = 0; i < panel->count; i++) {
        requests[i] = question_request(arena, inputs, panel->members[i], ROLE_MEMBER);
        prompt_add(arena, &requests[i].prompt, instructions);
        question_invite_reading(arena, &requests[i]);
    }
    if (!run_afford(run, requests, 1))
        return 0;

    struct answer *tries[PANEL_LIMIT];
    size_t answered = run_ask_first(run, requests, panel->count, tries);
    if (answered == panel->count)
        return fail_with(err, ERROR_UPSTREAM, "%s", causes(arena, inputs, tries, answered));
    const struct answer *answer = tries[answered];
    js_set_str(outcome, "response", answer->text);
    js_set_str(outcome, "conversationId", js_str(inputs, "conversation_id"));
    js_set_str(outcome, "model", answer->request->who->name);
    js_set_str(outcome, "model_id", answer->request->who->id);
    js_set_int(outcome, "remainingMessages", js_int(inputs, "remaining", 0));
    js_set_str(outcome, "status", status_names[answer->status]);
    if (answered || js_str(inputs, "unreachable"))
        js_set(outcome, "notice",
               json_sprintf("%s answered as the fallback. %s", answer->request->who->name,
                            causes(arena, inputs, tries, answered)));
    if (answer->trimmed)
        js_set(outcome, "trimmed", json_incref(answer->trimmed));
    question_describe(arena, inputs, run_id(run), outcome);
    json_object_del(outcome, "passages");
    js_set(outcome, "sources", passages_describe(inputs));
    return 0;
}

const struct method method_chat_begin = {resolve_begin, execute};
const struct method method_chat_continue = {resolve_continue, execute};
