/* A workflow: stages in order, the consultants of each at once, and no call but theirs. */
#include "catalog/workflow.h"

#include "base/str.h"
#include "engine/budget.h"
#include "methods/answers.h"
#include "methods/manifest.h"
#include "methods/outbound.h"
#include "methods/question.h"
#include "methods/workflow/bounds.h"
#include "methods/workflow/cast.h"
#include "methods/workflow/material.h"

enum {
    MOST_READS = 6 /* the hand-off holds about this many typical answers */
};

struct performance {
    struct run *run;
    struct arena *arena;
    const json_t *inputs;
    json_t *outcome, *notes;
    struct request *requests; /* of every stage, in order */
    size_t count;
    size_t made; /* how many of them earlier stages have made */
    int64_t calls, tokens_in, tokens_out;
    money cost;
};

static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    const char *name = js_str_or(setup->args, "workflow", "");
    const json_t *workflow = workflow_find(setup->catalog, name, err);
    if (!workflow || material_resolve(setup, name, workflow, inputs, err) < 0 ||
        cast_resolve(setup->catalog, name, workflow, inputs, err) < 0)
        return -1;
    js_set_str(inputs, "workflow", name);
    js_set_str(inputs, "prompt",
               js_str_or(inputs, "request", arena_printf(setup->arena, "The workflow %s", name)));
    question_take_effort(setup, inputs);
    const char *folder = outbound_empty_folder(setup, err);
    js_set_str(inputs, "cwd", folder);
    return folder ? 0 : -1;
}

/* Every call as it stands before the first is made: without the outputs that it will read. */
static void forecast(struct performance *play)
{
    const json_t *inputs = play->inputs, *panel = js_at(inputs, "panel");
    play->requests = arena_array(play->arena, json_array_size(panel), sizeof *play->requests);
    size_t before = 0;
    js_each (stage, js_at(inputs, "stages")) {
        js_each (part, stage) {
            const struct panellist *who =
                panellist_from_json(play->arena, json_array_get(panel, play->count));
            play->requests[play->count++] = (struct request){
                .who = who,
                .role = ROLE_MEMBER,
                .slug = who->slug,
                .prompt = material_prompt(play->arena, inputs, NULL, js_str(part, "instructions")),
                .effort = js_str(inputs, "effort"),
                .max_output = js_int(inputs, "max_output_tokens", 0),
                .cwd = js_str(inputs, "cwd"),
                .one_attempt = true,
                .reads = MIN(before, MOST_READS),
            };
        }
        before = json_array_size(stage);
    }
}

static struct answers *ask_stage(struct performance *play, size_t index, const json_t *earlier)
{
    const json_t *stages = js_at(play->inputs, "stages"), *stage = json_array_get(stages, index);
    struct request *requests = play->requests + play->made;
    struct answers *answers = arena_alloc(play->arena, sizeof *answers);
    answers->count = json_array_size(stage);
    js_each (part, stage) {
        requests[part_index].prompt =
            material_prompt(play->arena, play->inputs, earlier, js_str(part, "instructions"));
        requests[part_index].reads = 0;
    }
    /* Money is kept for the next stage alone: the worst cases of all would starve the first. */
    size_t next = json_array_size(json_array_get(stages, index + 1));
    run_share(play->run, requests, answers->count, answers->count + next);
    struct answer **replies = run_ask_all(play->run, requests, answers->count);
    play->made += answers->count;
    for (size_t i = 0; i < answers->count; i++) {
        answers->seats[i] = (struct seat){.who = requests[i].who, .answer = replies[i]};
        answers->usable += answer_is_usable(replies[i]);
        play->calls += replies[i]->was_sent || answer_is_usable(replies[i]);
        play->tokens_in += replies[i]->tokens_in;
        play->tokens_out += replies[i]->tokens_out;
        play->cost += replies[i]->cost;
    }
    json_array_extend(js_at(play->outcome, "manifest"),
                      js_own(play->arena, manifest_new(play->arena, answers, run_id(play->run))));
    return answers;
}

static void note_shortcomings(json_t *notes, const struct seat *seat)
{
    const struct answer *answer = seat->answer;
    if (answer->trimmed)
        js_push(notes, json_sprintf("The prompt of %s was trimmed to fit its context window.",
                                    seat->who->slug));
    if (answer->status == STATUS_TRUNCATED)
        js_push(notes, json_sprintf("%s was cut off at its output limit. %s", seat->who->slug,
                                    answer->error ? answer->error : "Raise max_output_tokens."));
}

static json_t *outputs_of(struct performance *play, const json_t *stage,
                          const struct answers *answers)
{
    json_t *outputs = js_own(play->arena, json_array());
    js_each (part, stage) {
        const struct seat *seat = &answers->seats[part_index];
        note_shortcomings(play->notes, seat);
        const char *what = arena_printf(play->arena, "The answer of %s", seat->who->slug);
        const char *text =
            bounds_cut(play->arena, seat->answer->text, ANSWER_CHARS, what, play->notes);
        json_t *output = js_push(outputs, json_object());
        js_copy(output, part, "label");
        js_copy(output, part, "alias");
        js_set_str(output, "slug", seat->who->slug);
        js_set_str(output, "model_id", seat->who->id);
        js_set_str(output, "text", text);
        js_set_bool(output, "truncated",
                    text != seat->answer->text || seat->answer->status == STATUS_TRUNCATED);
    }
    return outputs;
}

static int fail_stage(struct performance *play, size_t number, const struct answers *answers,
                      struct error *err)
{
    struct buf causes = {0};
    for (const struct seat *seat = answers->seats; seat < answers->seats + answers->count; seat++) {
        if (answer_is_usable(seat->answer))
            continue;
        const char *cause = arena_printf(play->arena, "%s (%s): %s", seat->who->slug, seat->who->id,
                                         seat->answer->error);
        buf_printf(&causes, "\n- %s", cause);
        js_push(play->notes, js_text(cause));
    }
    const char *summary = arena_printf(
        play->arena, "The workflow %s stopped at stage %zu of %zu, where %zu of %zu answered.",
        js_str_or(play->inputs, "workflow", ""), number,
        json_array_size(js_at(play->inputs, "stages")), answers->usable, answers->count);
    run_shortfall(play->run, summary);
    return fail_with(err, ERROR_UPSTREAM, "%s%s", summary, buf_finish(&causes, play->arena));
}

static int run_stages(struct performance *play, struct error *err)
{
    const json_t *stages = js_at(play->inputs, "stages");
    size_t total = json_array_size(stages);
    json_t *outputs = NULL;
    js_each (stage, stages) {
        size_t number = stage_index + 1;
        if (outputs) {
            run_step(play->run);
            bounds_share(play->arena, outputs, HAND_OFF_CHARS, "the hand-off", play->notes);
        }
        run_progress(play->run, stage_index, total,
                     arena_printf(play->arena, "Stage %zu of %zu", number, total));
        const struct answers *answers = ask_stage(play, stage_index, outputs);
        if (answers->usable < answers->count)
            return fail_stage(play, number, answers, err);
        outputs = outputs_of(play, stage, answers);
    }
    bounds_share(play->arena, outputs, RESULT_CHARS, "the result", play->notes);
    js_set(play->outcome, "outputs", json_incref(outputs));
    return 0;
}

static void note_lone_model(const struct performance *play)
{
    for (size_t i = 1; i < play->count; i++)
        if (!str_eq(play->requests[i].who->identity, play->requests[0].who->identity))
            return;
    if (play->count > 1)
        js_set_str(play->outcome, "notice",
                   "Every consultant was the same model, so their agreement is weak evidence.");
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    struct performance play = {.run = run, .arena = arena, .inputs = inputs, .outcome = outcome};
    play.notes = js_own(arena, json_deep_copy(js_at(inputs, "notes")));
    js_set(outcome, "outputs", json_array());
    js_copy(outcome, inputs, "workflow");
    js_set(outcome, "diagnostics", json_array());
    json_t *usage = js_set(outcome, "usage", json_object());
    js_set(outcome, "manifest", json_array());

    forecast(&play);
    int status = run_afford(run, play.requests, play.count) ? run_stages(&play, err) : 0;
    if (play.made == play.count)
        note_lone_model(&play);
    js_set(outcome, "diagnostics", bounds_diagnostics(play.notes));
    js_set_int(usage, "calls", play.calls);
    js_set_int(usage, "tokens_in", play.tokens_in);
    js_set_int(usage, "tokens_out", play.tokens_out);
    js_set_num(usage, "cost_usd", money_to_usd(play.cost));
    return status;
}

static const struct param workflow = {
    .name = "workflow",
    .required = true,
    .help = "The workflow; `consult workflows` lists them",
};

static const struct param prompt = {
    .name = "prompt",
    .help = "The request, which every consultant sees",
};

static const struct param context = {
    .name = "context",
    .help = "The conversation so far, or other text to work on",
};

/* A person starts one, so it is no tool that a model is offered. */
const struct op op_run_workflow = {
    .name = "run_workflow",
    .title = "Workflow",
    .group = "workflows",
    .summary = "Run a workflow: stages of consultants, each building on the last",
    .params =
        PARAMS(&workflow, &prompt, &context, &param_effort, &param_max_output_tokens, RUN_PARAMS),
    .flags = OP_RUNS | OP_READ_ONLY | OP_PAGE,
    .method = &(const struct method){resolve, execute},
};
