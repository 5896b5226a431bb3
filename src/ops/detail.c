#include "ops/detail.h"

#include "base/str.h"
#include "engine/child.h"
#include "methods/report.h"
#include "os/clock.h"
#include "store/details.h"

json_t *detail_pick(const json_t *from, const char *const *keys)
{
    json_t *picked = json_object();
    for (; *keys; keys++)
        js_copy(picked, from, *keys);
    return picked;
}

static const char *standing(const struct run_record *record)
{
    if (record->state != RUN_DONE)
        return run_state_names[record->state];
    return record->dry_run ? "dry run" : record->partial ? "partial" : "done";
}

static void add_run(struct detail *detail)
{
    const struct run_record *record = &detail->record;
    json_t *run = js_set(detail->out, "run", report_summary(detail->arena, record));
    bool is_running = record->state == RUN_RUNNING;
    js_set_str(run, "standing", standing(record));
    js_set_str(run, "began", clock_local(detail->arena, record->created_ms, "%d %b %Y, %H:%M %Z"));
    js_set_num(run, "max_run_usd", money_to_usd(record->cap));
    js_copy(run, js_at(detail->out, "costs"), "cost_known");
    js_set_optional(run, "parent_id", record->parent_id);
    js_copy(run, detail->inputs, "source_run_id");
    js_copy(run, detail->inputs, "source");
    js_copy(run, detail->inputs, "workflow");
    js_copy(run, detail->inputs, "mode");
    js_set_int(run, "calls", (int64_t)json_array_size(detail->calls));
    js_set_bool(run, "can_cancel", is_running);
    js_set_bool(run, "can_resume",
                !is_running && !record->pruned && !record->dry_run && js_true(run, "partial"));
    /* Whole seconds, so that a watcher's copy goes stale only once in each. */
    if (is_running)
        js_set_int(run, "wall_ms", record->wall_ms / 1000 * 1000);
}

static void add_alert(json_t *alerts, const char *tone, const char *text)
{
    js_each (alert, alerts)
        if (str_mentions(js_str(alert, "text"), text ? text : ""))
            return;
    if (!str_blank(text))
        js_push(alerts, json_pack("{ssso}", "tone", tone, "text", js_text(text)));
}

static void add_alerts(struct detail *detail)
{
    struct arena *arena = detail->arena;
    const json_t *outcome = detail->outcome;
    json_t *alerts = js_set(detail->out, "alerts", json_array());
    if (detail->record.pruned)
        add_alert(
            alerts, "note",
            "The text of this run was removed by `consult gc`. Its calls and costs are kept.");
    add_alert(alerts, "bad", js_str(outcome, "error.message"));
    const char *shortfall = js_str_or(outcome, "partial_reason", "");
    if (detail->record.dry_run)
        add_alert(alerts, "note", str_replace(arena, shortfall, "dry_run:", "A dry run:"));
    else if (!str_starts(js_str(outcome, "error.message"), "0 of ")) /* which says it better */
        add_alert(alerts, "warn", shortfall);
    const char *notice = js_str(outcome, "notice");
    if (notice && !str_mentions(js_str(detail->out, "verdict.text"), notice))
        add_alert(alerts, "note", notice);
    js_each (absent, js_at(detail->inputs, "left_out"))
        add_alert(alerts, "note",
                  arena_printf(arena, "%s was left out. %s", js_str_or(absent, "name", ""),
                               js_str_or(absent, "reason", "")));
    js_each (note, js_at(outcome, "diagnostics"))
        add_alert(alerts, "note", json_string_value(note));
}

static void add_question(struct detail *detail)
{
    const json_t *inputs = detail->inputs;
    json_t *question = js_set(detail->out, "question", detail_pick(inputs, KEYS("focus")));
    /* A short prompt is the title, and turns and steps show their own. */
    if (!str_eq(js_str(inputs, "prompt"), detail->record.title) && !js_at(detail->out, "turns.0") &&
        !js_at(inputs, "prompts"))
        js_copy(question, inputs, "prompt");
    json_t *attachments = js_own(detail->arena, json_array());
    js_each (attachment, js_at(inputs, "attachments"))
        js_push(attachments, detail_pick(attachment, KEYS("label", "bytes", "redacted")));
    if (json_array_size(attachments))
        json_object_set(question, "attachments", attachments);
    json_t *passages = js_own(detail->arena, json_array());
    js_each (passage, js_at(inputs, "passages"))
        js_push(passages, detail_pick(passage, KEYS("title", "page", "line")));
    if (json_array_size(passages))
        json_object_set(question, "passages", passages);
}

static int add_step(struct detail *detail, json_t *step, int number, struct error *err)
{
    struct arena *arena = detail->arena;
    const char *id = run_child_id(arena, detail->record.id, number);
    struct run_record record;
    bool exists;
    js_set_int(step, "step", number);
    js_set_str(step, "standing", "not begun");
    if (runs_exists(detail->store, id, &exists, err) < 0)
        return -1;
    if (!exists)
        return 0;
    const json_t *outcome = runs_outcome(detail->store, arena, id, err);
    if (!outcome || runs_find(detail->store, arena, id, &record, err) < 0)
        return -1;
    if (record.state == RUN_RUNNING && detail->record.state != RUN_RUNNING)
        record.state = RUN_INTERRUPTED;
    js_set_str(step, "run_id", id);
    js_set_str(step, "standing", standing(&record));
    js_set_optional(step, "synthesis", detail_synthesis(arena, outcome));
    return detail_load_calls(detail, &record, number, err) < 0 ? -1 : 1;
}

/* `gc` leaves no prompts, so the steps that exist are counted too. */
static int add_steps(struct detail *detail, struct error *err)
{
    json_t *steps = js_set(detail->out, "steps", json_array());
    for (int number = 1;; number++) {
        json_t *step = js_own(detail->arena, json_object());
        json_t *prompt = json_array_get(js_at(detail->inputs, "prompts"), (size_t)number - 1);
        int begun = add_step(detail, step, number, err);
        if (begun < 0 || (!begun && !prompt))
            return begun;
        js_set_optional(step, "prompt", json_string_value(prompt));
        json_array_append(steps, step);
    }
}

static void describe_own_turn(const struct detail *detail, json_t *turn)
{
    const json_t *latest = json_array_get(detail->calls, json_array_size(detail->calls) - 1);
    js_set_bool(turn, "is_this_run", true);
    js_copy(turn, latest, "model_id");
    js_copy(turn, latest, "status");
    js_set_optional(turn, "answer", js_str_or(latest, "text", js_str(latest, "draft")));
}

/* A session of ask_agent has no rows of its own, but a follow-up holds the turns before it. */
static int add_turns(struct detail *detail, struct error *err)
{
    json_t *turns = details_turns(detail->store, detail->arena, detail->record.id, err);
    if (!turns)
        return -1;
    if (!json_array_size(turns) && js_at(detail->inputs, "history.0")) {
        js_each (earlier, js_at(detail->inputs, "history"))
            js_copy(js_push(turns, detail_pick(earlier, KEYS("prompt", "answer"))),
                    js_at(detail->panel, "0"), "model_id");
        js_set_str(js_push(turns, detail_pick(detail->inputs, KEYS("prompt"))), "run_id",
                   detail->record.id);
    }
    js_each (turn, turns)
        if (str_eq(js_str(turn, "run_id"), detail->record.id))
            describe_own_turn(detail, turn);
    return json_object_set(detail->out, "turns", turns);
}

static int load(struct detail *detail, struct error *err)
{
    const struct run_record *record = &detail->record;
    if (!(detail->inputs = runs_inputs(detail->store, detail->arena, record->id, err)))
        return -1;
    if (!record->pruned && record->state != RUN_RUNNING &&
        !(detail->outcome = report_load(detail->arena, detail->store, record, err)))
        return -1;
    detail->panel = js_at(detail->inputs, js_at(detail->inputs, "members") ? "members" : "panel");
    detail->is_blinded = json_array_size(detail->panel) > 0;
    js_each (member, detail->panel)
        detail->is_blinded &= str_starts(js_str(member, "slug"), BLINDED_PREFIX);
    detail->calls = js_own(detail->arena, json_array());
    return detail_load_calls(detail, record, 0, err);
}

int detail_describe(struct op_call *call, json_t *result, struct error *err)
{
    struct detail detail = {.arena = call->site.arena, .out = result};
    if (op_find_run(call, &detail.record, err) < 0)
        return -1;
    detail.store = call->site.store;
    if (load(&detail, err) < 0 || add_steps(&detail, err) < 0 || add_turns(&detail, err) < 0 ||
        detail_add_accounts(&detail, err) < 0)
        return -1;
    add_run(&detail);
    add_question(&detail);
    detail_add_answers(&detail);
    detail_add_findings(&detail);
    add_alerts(&detail);
    js_set(result, "result", detail.outcome ? json_incref((json_t *)detail.outcome) : json_null());
    return json_object_set(result, "calls", detail.calls);
}
