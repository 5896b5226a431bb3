#include "ops/history.h"

#include <string.h>
#include <time.h>

#include "base/str.h"
#include "methods/report.h"
#include "ops/fit.h"
#include "ops/listing.h"
#include "os/clock.h"
#include "store/ledger.h"

const struct seat *history_answer(struct arena *arena, struct store *store,
                                  const struct run_record *record, const char *slug,
                                  struct error *err)
{
    if (report_check_kept(record, err) < 0)
        return NULL;
    const json_t *inputs = runs_inputs(store, arena, record->id, err);
    const struct answers *answers =
        inputs ? answers_load(arena, store, record->id, inputs, err) : NULL;
    if (!answers)
        return NULL;
    const struct seat *seat = answers_find(answers, slug);
    if (seat && answer_is_usable(seat->answer))
        return seat;
    if (seat)
        return fail_null(
            err, ERROR_INVALID_INPUT, "%s has no answer in run %s. %s", slug, record->id,
            seat->answer->error ? seat->answer->error
                                : "It has not finished: wait for the run, or resume it.");
    const char *slugs[PANEL_LIMIT + 1] = {0};
    for (size_t i = 0; i < answers->count; i++)
        slugs[i] = answers->seats[i].who->slug;
    return fail_null(err, ERROR_INVALID_INPUT,
                     "Run %s has no member with the slug \"%s\".%s It has %s.", record->id,
                     str_excerpt(arena, slug, 80), str_suggest(arena, slug, slugs),
                     answers->count ? str_join(arena, slugs, ", ") : "none");
}

static int page(struct op_call *call, const char *text, json_t *result, struct error *err)
{
    return fit_page(result, text, js_int(call->args, "offset", 0),
                    call->caller.is_agent ? AGENT_RESULT_LIMIT : 0, err);
}

static int get_answer(struct op_call *call, const struct run_record *record, const char *slug,
                      json_t *result, struct error *err)
{
    const struct seat *seat = history_answer(call->site.arena, call->site.store, record, slug, err);
    if (!seat)
        return -1;
    js_set_str(result, "text", "");
    js_set_str(result, "run_id", record->id);
    js_set_str(result, "slug", slug);
    js_set_str(result, "model_id", seat->who->id);
    js_set_str(result, "status", status_names[seat->answer->status]);
    if (!call->caller.is_agent)
        js_set_str(result, "prose", seat->prose);
    return page(call, seat->answer->text, result, err);
}

/* An answer that is already stored is given at once, whoever else the run is waiting for. */
static bool is_worth_waiting(struct op_call *call, const struct run_record *record,
                             const char *slug)
{
    if (record->state != RUN_RUNNING || !slug)
        return record->state == RUN_RUNNING;
    struct arena *scratch = arena_new();
    struct error ignored;
    const json_t *inputs = runs_inputs(call->site.store, scratch, record->id, &ignored);
    const struct answers *answers =
        inputs ? answers_load(scratch, call->site.store, record->id, inputs, &ignored) : NULL;
    const struct seat *seat = answers ? answers_find(answers, slug) : NULL;
    bool pending = seat && seat->answer->ending == ENDING_PENDING;
    arena_free(scratch);
    return pending;
}

int history_get_run(struct op_call *call, json_t *result, struct error *err)
{
    const char *slug = js_str(call->args, "slug");
    if (!js_at(call->args, "run_id") && (slug || js_at(call->args, "offset")))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "slug and offset need a run. Give its run_id too.");
    if (!js_at(call->args, "run_id"))
        return listing_runs(call, result, err);

    int64_t deadline =
        clock_steady_ms() + (int64_t)(js_num(call->args, "wait_sec", call->caller.wait_s) * 1000);
    struct run_record record;
    do {
        if (op_find_run(call, &record, err) < 0)
            return -1;
    } while (clock_steady_ms() < deadline && is_worth_waiting(call, &record, slug) &&
             op_pause(call));
    if (slug)
        return get_answer(call, &record, slug, result, err);

    json_t *report = report_load(call->site.arena, call->site.store, &record, err);
    if (!report || !js_at(call->args, "offset"))
        return report ? json_object_update(result, report) : -1;
    js_set_str(result, "text", "");
    js_set_str(result, "run_id", record.id);
    js_set_str(result, "state", run_state_names[record.state]);
    return page(call, js_dump(call->site.arena, report), result, err);
}

static const char *read_day(struct arena *arena, const char *text, struct error *err)
{
    if (!text || !strcmp(text, "today"))
        return clock_day(arena, clock_wall_ms());
    /* Noon keeps clear of clock changes, and the round trip refuses the 31st of February. */
    struct tm parts = {.tm_hour = 12, .tm_isdst = -1};
    if (strptime(text, "%Y-%m-%d", &parts) &&
        !strcmp(clock_day(arena, (int64_t)mktime(&parts) * 1000), text))
        return text;
    return fail_null(err, ERROR_INVALID_INPUT,
                     "\"%s\" is not a date. Write today, or a date such as %s.",
                     str_excerpt(arena, text, 40), clock_day(arena, clock_wall_ms()));
}

/* Turns the store's `amount` and `known` into a result's fields. */
static void price_row(json_t *row)
{
    js_set_num(row, "cost_usd", money_to_usd(js_int(row, "amount", 0)));
    if (js_at(row, "known"))
        js_set_bool(row, "cost_known", js_int(row, "known", 0));
    json_object_del(row, "amount");
    json_object_del(row, "known");
}

void history_price_rows(json_t *rows, json_t *whole)
{
    money total = 0;
    bool known = true;
    js_each (row, rows) {
        total += js_int(row, "amount", 0);
        known = known && js_int(row, "known", 0);
        price_row(row);
    }
    js_set_num(whole, "total_usd", money_to_usd(total));
    js_set_bool(whole, "total_known", known);
}

int history_ledger(struct op_call *call, json_t *result, struct error *err)
{
    struct arena *arena = call->site.arena;
    const char *day = read_day(arena, js_str(call->args, "date"), err);
    struct caps caps;
    if (!day || !op_catalog(call, err) || catalog_caps(call->site.catalog, NULL, &caps, err) < 0 ||
        !op_store(call, err))
        return -1;
    json_t *runs = ledger_by_run(call->site.store, arena, day, err);
    json_t *models = runs ? ledger_by_model(call->site.store, arena, day, err) : NULL;
    if (!models)
        return -1;

    js_each (row, models)
        price_row(row);
    js_set_str(result, "date", day);
    history_price_rows(runs, result);
    js_set_num(result, "max_day_usd", money_to_usd(caps.day));
    js_set(result, "runs", json_incref(runs));
    js_set(result, "models", json_incref(models));
    return 0;
}
