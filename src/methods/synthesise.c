/* synthesise: a new synthesis, as a run of its own, of the answers that a stored run has so far. */
#include "base/str.h"
#include "engine/budget.h"
#include "methods/manifest.h"
#include "methods/report.h"
#include "methods/synthesis.h"

/* The source may be resumed or pruned later, so its answers are copied into this run's inputs. */
static json_t *answers_to_json(struct arena *arena, const struct answers *answers)
{
    json_t *list = json_array();
    for (const struct seat *seat = answers->seats; seat < answers->seats + answers->count; seat++) {
        json_t *entry = js_push(list, json_object());
        js_set(entry, "member", panellist_to_json(seat->who));
        if (seat->answer->ending == ENDING_FINISHED)
            js_set_str(entry, "status", status_names[seat->answer->status]);
        js_set_optional(entry, "text", answers_whole_text(arena, seat));
        js_set_optional(entry, "images_left_out", seat->answer->images_left_out);
        if (seat->answer->trimmed)
            js_set(entry, "trimmed", json_incref(seat->answer->trimmed));
    }
    return list;
}

static struct answers *answers_from_json(struct arena *arena, const json_t *list)
{
    struct answers *answers = arena_alloc(arena, sizeof *answers);
    js_each (entry, list) {
        if (answers->count == PANEL_LIMIT)
            break;
        int status = str_index(status_names, js_str(entry, "status"));
        struct answer *answer = arena_alloc(arena, sizeof *answer);
        answer->ending = status < 0 ? ENDING_PENDING : ENDING_FINISHED;
        answer->status = status < 0 ? STATUS_ERROR : (enum status)status;
        answer->text = js_str(entry, "text");
        answer->images_left_out = js_str(entry, "images_left_out");
        answer->trimmed = js_at(entry, "trimmed");
        answers->usable += answer_is_usable(answer);
        answers->seats[answers->count++] = (struct seat){
            .who = panellist_from_json(arena, js_at(entry, "member")),
            .answer = answer,
            .prose = answer->text,
        };
    }
    return answers;
}

/* The inputs of the run that holds the answers: for an earlier synthesise, that is its source. */
static json_t *find_source(const struct setup *setup, const char *id, struct run_record *record,
                           struct error *err)
{
    if (runs_find(setup->store, setup->arena, id, record, err) < 0 ||
        report_check_kept(record, err) < 0)
        return NULL;
    json_t *inputs = runs_inputs(setup->store, setup->arena, record->id, err);
    const char *source = js_str(inputs, "source_run_id");
    return source ? find_source(setup, source, record, err) : inputs;
}

static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    struct run_record record;
    const json_t *source = find_source(setup, js_str(setup->args, "run_id"), &record, err);
    const struct answers *answers =
        source ? answers_load(setup->arena, setup->store, record.id, source, err) : NULL;
    if (!answers)
        return -1;
    if (!answers->usable)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "Run %s has no answer to synthesise. Wait for one, or resume the run.",
                         record.id);

    static const char *const kept[] = {"prompt",   "attachments", "effort",  "max_output_tokens",
                                       "left_out", "cwd",         "passages"};
    for (size_t i = 0; i < COUNT(kept); i++)
        js_copy(inputs, source, kept[i]);
    js_set_str(inputs, "source_run_id", record.id);
    js_set(inputs, "answers", answers_to_json(setup->arena, answers));

    /* What was kept local when it was asked stays local. */
    catalog_limit_privacy(setup->catalog, js_str(source, "max_privacy_tier"));
    const char *rubric = js_str(setup->args, "rubric");
    if (synthesis_resolve(setup, panel_from_json(setup->arena, js_at(source, "panel")),
                          js_str(setup->args, "by_model"), rubric, inputs, err) < 0)
        return -1;
    if (!rubric)
        js_copy(inputs, source, "rubric");
    return 0;
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    const struct answers *answers = answers_from_json(arena, js_at(inputs, "answers"));
    js_set_str(outcome, "synthesis", NULL);
    js_set_str(outcome, "synthesiser", NULL);
    js_copy(outcome, inputs, "source_run_id");

    struct request expected = synthesis_forecast(arena, inputs, answers->usable);
    if (!run_afford(run, &expected, 1))
        return 0;
    const char *shortfall = manifest_shortfall(arena, answers);
    if (shortfall)
        run_shortfall(run, shortfall);
    return synthesis_write(run, inputs, answers, outcome, err);
}

static const struct param by_model = {
    .name = "by_model",
    .help = "Who writes the verdict (default: as for a new run)",
};

const struct op op_synthesise = {
    .name = "synthesise",
    .title = "Synthesis",
    .group = "panels",
    .summary = "Write a new verdict from a stored run's answers",
    .description =
        "Writes a new verdict from a run's answers so far, without asking the panel again. "
        "Use after panel, or to skip a straggler.",
    .params = PARAMS(&param_run_id, &by_model, &param_rubric, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &(const struct method){resolve, execute},
};
