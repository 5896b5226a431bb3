#include "methods/report.h"

#include "base/str.h"
#include "engine/child.h"
#include "methods/manifest.h"
#include "methods/vote/tally.h"
#include "os/clock.h"

static void add_accounts(json_t *result, const struct run_record *record)
{
    /* While a run goes on, its reservations are not yet costs. Once it has died, they are. */
    bool running = record->state == RUN_RUNNING;
    js_set_str(result, "run_id", record->id);
    js_set_str(result, "tool", record->tool);
    js_set_str(result, "state", run_state_names[record->state]);
    js_set_num(result, "cost_usd", money_to_usd(record->cost - (running ? record->reserved : 0)));
    js_set_bool(result, "cost_known", record->cost_known);
    js_set_int(result, "wall_ms", record->wall_ms);
    js_set_bool(result, "partial", record->partial || record->state != RUN_DONE);
}

json_t *report_compose(struct arena *arena, const struct run_record *record, const json_t *outcome)
{
    json_t *result = js_own(arena, json_object());
    js_copy(result, outcome, "partial_reason");
    json_object_update(result, (json_t *)outcome);
    json_t *accounts = js_own(arena, json_object());
    add_accounts(accounts, record);
    js_set_str(accounts, "partial_reason", NULL);
    js_set_num(accounts, "max_run_usd", money_to_usd(record->cap));
    json_object_update_missing(result, accounts);
    return result;
}

json_t *report_summary(struct arena *arena, const struct run_record *record)
{
    json_t *summary = json_object();
    add_accounts(summary, record);
    js_set_str(summary, "title", record->title);
    js_set_str(summary, "created_at", clock_iso(arena, record->created_ms));
    if (record->dry_run)
        js_set_bool(summary, "dry_run", true);
    return summary;
}

int report_check_kept(const struct run_record *record, struct error *err)
{
    if (!record->pruned)
        return 0;
    return fail_with(
        err, ERROR_RUN_NOT_FOUND,
        "The text of run %s was removed by `consult gc`, and only its cost is kept. Ask "
        "the question again.",
        record->id);
}

static const char *unfinished_reason(struct arena *arena, const struct run_record *record,
                                     const struct answers *answers)
{
    bool running = record->state == RUN_RUNNING;
    const char *count = !answers->count
                            ? ""
                            : arena_printf(arena, "%zu of %zu answered%s. ", answers->usable,
                                           answers->count, running ? " so far" : "");
    if (running)
        return arena_printf(arena, "%sThe run is still going.", count);
    return arena_printf(arena, "%sThe run was %s. Resuming it repeats no finished call%s.", count,
                        run_state_names[record->state],
                        answers->usable ? ", and synthesise works on the answers so far" : "");
}

static int add_steps_so_far(struct arena *arena, struct store *store, const char *id,
                            json_t *outcome, struct error *err)
{
    for (int number = 1;; number++) {
        const char *step_id = run_child_id(arena, id, number);
        bool exists;
        if (runs_exists(store, step_id, &exists, err) < 0)
            return -1;
        if (!exists)
            return 0;
        json_t *steps =
            number == 1 ? js_set(outcome, "steps", json_array()) : js_at(outcome, "steps");
        const char *synthesis = js_str(runs_outcome(store, arena, step_id, err), "synthesis");
        js_push(steps, json_pack("{sissso}", "step", number, "run_id", step_id, "synthesis",
                                 js_text(synthesis)));
    }
}

static json_t *progress_so_far(struct arena *arena, struct store *store,
                               const struct run_record *record, struct error *err)
{
    const json_t *inputs = runs_inputs(store, arena, record->id, err);
    struct answers *answers = inputs ? answers_load(arena, store, record->id, inputs, err) : NULL;
    if (!answers)
        return NULL;
    if (str_eq(record->tool, "vote"))
        answers->count = tally_reached(arena, js_str_or(inputs, "prompt", ""), answers);
    json_t *outcome = js_own(arena, json_object());
    js_set_str(outcome, "partial_reason", unfinished_reason(arena, record, answers));
    js_set(outcome, "next",
           json_pack("{sss{ss}}", "tool", record->state == RUN_RUNNING ? "get_run" : "resume_run",
                     "arguments", "run_id", record->id));
    js_set(outcome, "manifest", manifest_new(arena, answers, record->id));
    json_t *pending = js_set(outcome, "pending", json_array());
    for (size_t i = 0; i < answers->count; i++)
        if (answers->seats[i].answer->ending == ENDING_PENDING)
            js_push(pending, js_text(answers->seats[i].who->slug));
    return add_steps_so_far(arena, store, record->id, outcome, err) < 0 ? NULL : outcome;
}

json_t *report_load(struct arena *arena, struct store *store, const struct run_record *record,
                    struct error *err)
{
    if (report_check_kept(record, err) < 0)
        return NULL;
    bool ended = record->state == RUN_DONE || record->state == RUN_FAILED;
    const json_t *outcome = ended ? runs_outcome(store, arena, record->id, err)
                                  : progress_so_far(arena, store, record, err);
    return outcome ? report_compose(arena, record, outcome) : NULL;
}
