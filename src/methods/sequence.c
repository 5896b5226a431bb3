/* sequence: a consult for each prompt in turn, each seeing the verdicts before it, under one cap.
 */
#include "base/str.h"
#include "engine/budget.h"
#include "engine/child.h"
#include "methods/answers.h"
#include "methods/earlier.h"
#include "methods/question.h"
#include "methods/synthesis.h"

/* The answers belong to the steps, so the members are not stored as this run's own `panel`. */
static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    js_each (prompt, js_at(setup->args, "prompts"))
        if (str_blank(json_string_value(prompt)))
            return fail_with(err, ERROR_INVALID_INPUT,
                             "Step %zu of prompts is empty. Give it a question.", prompt_index + 1);
    if (method_consult.resolve(setup, inputs, err) < 0)
        return -1;
    js_copy(inputs, setup->args, "prompts");
    js_set_str(inputs, "prompt", js_str(inputs, "prompts.0"));
    js_set(inputs, "members", json_incref(js_at(inputs, "panel")));
    json_object_del(inputs, "panel");
    return 0;
}

static json_t *step_inputs(struct arena *arena, const json_t *inputs, const json_t *prompt,
                           json_t *attachments)
{
    json_t *step = js_own(arena, json_copy((json_t *)inputs));
    js_set(step, "panel", json_incref(js_at(inputs, "members")));
    js_set(step, "prompt", json_deep_copy(prompt));
    js_set(step, "attachments", json_copy(attachments));
    json_object_del(step, "members");
    json_object_del(step, "prompts");
    return step;
}

static bool can_afford(struct run *run, const json_t *inputs)
{
    struct arena *arena = run_arena(run);
    size_t steps = json_array_size(js_at(inputs, "prompts")), count = 0;
    struct request *expected = arena_array(
        arena, steps * (json_array_size(js_at(inputs, "members")) + 1), sizeof *expected);
    js_each (prompt, js_at(inputs, "prompts")) {
        const json_t *step = step_inputs(arena, inputs, prompt, js_at(inputs, "attachments"));
        size_t members;
        struct request *requests = answers_requests(arena, step, 1, &members);
        requests[members] = synthesis_forecast(arena, step, members);
        for (size_t i = 0; i < members + (members > 1); i++) {
            expected[count] = requests[i];
            expected[count++].reads += prompt_index;
        }
    }
    return run_afford(run, expected, count);
}

static void add_step(json_t *steps, const struct child *child)
{
    json_t *step = js_push(steps, json_object());
    js_set_int(step, "step", (int64_t)json_array_size(steps));
    js_set_str(step, "run_id", child->record.id);
    js_set_str(step, "synthesis", js_str(child->outcome, "synthesis"));
    js_set_num(step, "cost_usd", money_to_usd(child->record.cost));
    js_copy(step, child->outcome, "partial_reason");
    js_copy(step, child->outcome, "images_left_out");
}

static int stop_at(struct run *run, size_t number, size_t total, const struct child *child,
                   struct error *err)
{
    const char *cause =
        js_str_or(child->outcome, "error.message", js_str_or(child->outcome, "partial_reason", ""));
    if (number == 1 && child->record.state == RUN_FAILED)
        return fail_with(err, ERROR_UPSTREAM, "Step 1 of %zu failed. %s", total, cause);
    run_shortfall(run, arena_printf(run_arena(run), "It stopped at step %zu of %zu. %s", number,
                                    total, cause));
    return 0;
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    js_set_str(outcome, "final_synthesis", NULL);
    json_t *steps = js_set(outcome, "steps", json_array());
    if (!can_afford(run, inputs))
        return 0;

    size_t total = json_array_size(js_at(inputs, "prompts"));
    json_t *material = js_own(arena, json_copy(js_at(inputs, "attachments")));
    const char *verdict = NULL;
    js_each (prompt, js_at(inputs, "prompts")) {
        size_t number = prompt_index + 1;
        run_progress(run, prompt_index, total,
                     arena_printf(arena, "Step %zu of %zu", number, total));
        struct child child;
        if (run_child(run, "consult", step_inputs(arena, inputs, prompt, material),
                      method_consult.execute, &child, err) < 0)
            return -1;
        add_step(steps, &child);
        verdict = js_str(child.outcome, "synthesis");
        if (!verdict || run_is_halted(run))
            return stop_at(run, number, total, &child, err);
        if (child.record.partial)
            run_shortfall(run, arena_printf(arena, "Step %zu: %s", number,
                                            js_str_or(child.outcome, "partial_reason", "")));
        js_push(material,
                earlier_attachment(arena, arena_printf(arena, "step %zu", number),
                                   json_string_value(prompt), verdict, js_at(inputs, "members")));
    }
    js_set_str(outcome, "final_synthesis", verdict);
    question_describe(arena, inputs, run_id(run), outcome);
    return 0;
}

static const struct param prompts = {
    .name = "prompts",
    .type = PARAM_TEXTS,
    .required = true,
    .min = 1,
    .max = 25,
    .help = "The questions, in order",
};

const struct op op_sequence = {
    .name = "sequence",
    .title = "Sequence",
    .group = "panels",
    .summary = "Consult on several questions in turn, each seeing the verdicts before it",
    .description =
        "Up to 25 consults in order, each seeing the earlier verdicts, under one cap. Not for "
        "independent questions.",
    .params = PARAMS(&prompts, PANEL_PARAMS, &param_synthesiser, &param_rubric, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &(const struct method){resolve, execute},
};
