/* eval: every model answers a file of questions once, and the votes are worked out from that. */
#include "base/str.h"
#include "engine/budget.h"
#include "methods/eval/advice.h"
#include "methods/eval/questions.h"
#include "methods/outbound.h"
#include "methods/question.h"

static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    const char *file = js_str(setup->args, "file");
    const char *path = roots_resolve(setup->arena, setup->roots, file, err);
    size_t first = (size_t)js_int(setup->args, "limit", 0);
    json_t *questions = path ? questions_load(setup->arena, path, first, err) : NULL;
    const struct panel *panel = questions ? panel_seat(setup->catalog, setup->args, err) : NULL;
    if (!panel || question_resolve(setup, inputs, err) < 0)
        return -1;
    if (panel->count > EVAL_MODEL_LIMIT)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "An evaluation compares at most %d models, and this has %zu. Name fewer.",
                         EVAL_MODEL_LIMIT, panel->count);

    /* In the user's own folder, an agent CLI could look the answers up. */
    const char *folder = outbound_empty_folder(setup, err);
    js_set_str(inputs, "cwd", folder);
    js_set_str(inputs, "prompt", arena_printf(setup->arena, "Evaluation on %s", file));
    js_set(inputs, "models", panel_to_json(panel));
    js_set(inputs, "left_out", json_incref(panel->left_out));
    js_set(inputs, "questions", json_incref(questions));
    return folder ? 0 : -1;
}

/* Adds a sentence on each model whose calls failed or were cut off, and counts the failures. */
static size_t describe_losses(const struct sheet *sheet, struct buf *text)
{
    size_t total = 0;
    for (size_t i = 0; i < sheet->panel->count; i++) {
        size_t failed = 0, cut_off = 0;
        const char *cause = NULL, *slug = sheet->panel->members[i]->slug;
        for (const struct row *row = sheet->rows; row < sheet->rows + sheet->count; row++) {
            const struct answer *answer = row->answers[i];
            cut_off += answer_is_usable(answer) && answer->status == STATUS_TRUNCATED;
            failed += !answer_is_usable(answer);
            cause = cause ? cause : answer->error;
        }
        if (failed)
            buf_printf(text, " %s failed on %zu of %zu, which count as wrong until a resume: %s",
                       slug, failed, sheet->count, cause ? cause : "it gave no text.");
        if (cut_off)
            buf_printf(text,
                       " %s was cut off on %zu of %zu, which count as wrong: raise "
                       "max_output_tokens.",
                       slug, cut_off, sheet->count);
        total += failed;
    }
    return total;
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    struct sheet *sheet = sheet_new(arena, inputs);
    size_t questions = sheet->count, models = sheet->panel->count;
    js_set_str(outcome, "recommendation", NULL);
    js_set_int(outcome, "questions", (int64_t)questions);
    js_set_int(outcome, "scored", 0);
    if (js_at(inputs, "left_out.0"))
        js_copy(outcome, inputs, "left_out");
    if (!run_afford(run, sheet->requests, questions * models))
        return 0;

    sheet_fill(run, sheet);
    js_set_int(outcome, "scored", (int64_t)sheet->count);
    if (sheet->count < questions) {
        const char *why = sheet->stopped_by ? sheet->stopped_by : "the rest were cut short.";
        run_shortfall(run, arena_printf(arena, "%zu of %zu questions were scored: %s", sheet->count,
                                        questions, why));
    }
    if (!sheet->count)
        return 0;

    struct buf sentences = {0};
    size_t failed = describe_losses(sheet, &sentences);
    const char *losses = str_trim(arena, buf_finish(&sentences, arena));
    if (failed == sheet->count * models)
        return fail_with(err, ERROR_UPSTREAM, "No model answered. %s", losses);
    if (*losses)
        run_shortfall(run, losses);
    struct scores scores = scores_work_out(arena, sheet);
    advice_report(arena, sheet->panel, &scores, outcome);
    return 0;
}

static const struct param file = {
    .name = "file",
    .required = true,
    .help = "JSON Lines or CSV, with a question and its expected answer in each row",
};

static const struct param limit = {
    .name = "limit",
    .type = PARAM_INTEGER,
    .min = 1,
    .max = QUESTIONS_LIMIT,
    .help = "Ask only the first so many questions",
};

const struct op op_eval = {
    .name = "eval",
    .title = "Evaluation",
    .group = "panels",
    .summary = "Measure models and their votes on your own questions",
    .params = PARAMS(&file, &param_models, &param_tier, &limit, &param_effort,
                     &param_max_output_tokens, RUN_PARAMS),
    .flags = OP_RUNS | OP_READ_ONLY,
    .method = &(const struct method){resolve, execute},
};
