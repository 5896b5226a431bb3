/* describe_spending: the ledger over a period, for the web app's charts. */
#include "store/spending.h"

#include <time.h>

#include "base/str.h"
#include "ops/history.h"
#include "ops/table.h"
#include "os/clock.h"
#include "store/ledger.h"

enum {
    DEFAULT_DAYS = 30,
    DEAREST_RUNS = 10,
    RECENT_CALLS = 500, /* of each model, for its speed and its failures */
};

/* Days are counted on the calendar, since a change of the clocks makes some of them shorter. */
static int64_t days_before(int64_t now_ms, int days, int hour)
{
    time_t now = (time_t)(now_ms / 1000);
    struct tm today;
    localtime_r(&now, &today);
    struct tm then = {.tm_year = today.tm_year,
                      .tm_mon = today.tm_mon,
                      .tm_mday = today.tm_mday - days,
                      .tm_hour = hour,
                      .tm_isdst = -1};
    return (int64_t)mktime(&then) * 1000;
}

/* Lists every date of the period in `days`, whether or not it was charged. */
static struct period lay_out_days(struct arena *arena, int count, json_t *days)
{
    int64_t now = clock_wall_ms();
    for (int back = count - 1; back >= 0; back--)
        js_push(days, json_pack("{sss[]}", "date", clock_day(arena, days_before(now, back, 12)),
                                "models"));
    return (struct period){.first_day = js_str(days, "0.date"),
                           .last_day = clock_day(arena, now),
                           .start_ms = days_before(now, count - 1, 0)};
}

static int add_days(struct op_call *call, const struct period *period, json_t *days,
                    struct error *err)
{
    const json_t *rows = spending_by_day(call->site.store, call->site.arena, period, err);
    size_t next = 0;
    js_each (day, days) {
        json_t *row, *models = js_at(day, "models");
        while ((row = json_array_get(rows, next)) &&
               str_eq(js_str(row, "day"), js_str(day, "date"))) {
            json_object_del(row, "day");
            json_array_append(models, row);
            next++;
        }
        history_price_rows(models, day);
    }
    return rows ? 0 : -1;
}

static void describe_pace(json_t *model, const struct pace *pace)
{
    js_set_int(model, "recent_calls", pace->calls);
    js_set_int(model, "recent_failures", pace->failures);
    if (pace->calls > pace->failures) {
        js_set_int(model, "median_ms", pace->median_ms);
        js_set_int(model, "slow_ms", pace->slow_ms);
    }
    if (pace->tokens_out && pace->total_ms)
        js_set_num(model, "tokens_per_s",
                   1000.0 * (double)pace->tokens_out / (double)pace->total_ms);
}

static int add_models(struct op_call *call, const struct period *period, json_t *result,
                      struct error *err)
{
    json_t *models = spending_by_model(call->site.store, call->site.arena, period, err);
    if (!models)
        return -1;
    js_each (model, models) {
        struct pace pace;
        if (spending_pace(call->site.store, call->site.arena, period, js_str(model, "model_id"),
                          RECENT_CALLS, &pace, err) < 0)
            return -1;
        describe_pace(model, &pace);
    }
    history_price_rows(models, result);
    js_set(result, "models", json_incref(models));
    js_set_int(result, "max_recent_calls", RECENT_CALLS);
    return 0;
}

static int add_runs(struct op_call *call, const struct period *period, json_t *result,
                    struct error *err)
{
    struct arena *arena = call->site.arena;
    json_t *runs = spending_dearest(call->site.store, arena, period, DEAREST_RUNS, err);
    if (!runs)
        return -1;
    js_each (run, runs) {
        struct run_record record;
        if (runs_find(call->site.store, arena, js_str(run, "run_id"), &record, err) < 0)
            return -1;
        js_set_str(run, "title", record.title);
        js_set_str(run, "created_at", clock_iso(arena, record.created_ms));
        js_set_num(run, "cost_usd", money_to_usd(record.cost));
        js_set_bool(run, "cost_known", record.cost_known);
        js_set_num(run, "max_run_usd", money_to_usd(record.cap));
    }
    js_set(result, "runs", json_incref(runs));
    return 0;
}

static int show_spending(struct op_call *call, json_t *result, struct error *err)
{
    struct caps caps;
    if (!op_catalog(call, err) || catalog_caps(call->site.catalog, NULL, &caps, err) < 0 ||
        !op_store(call, err))
        return -1;
    json_t *days = js_set(result, "days", json_array());
    struct period period =
        lay_out_days(call->site.arena, (int)js_int(call->args, "days", DEFAULT_DAYS), days);
    money reserved;
    if (add_days(call, &period, days, err) < 0 || add_models(call, &period, result, err) < 0 ||
        add_runs(call, &period, result, err) < 0 ||
        ledger_day_in_flight(call->site.store, period.last_day, &reserved, err) < 0)
        return -1;
    js_set_num(result, "reserved_usd", money_to_usd(reserved));
    js_set_num(result, "max_day_usd", money_to_usd(caps.day));
    js_set_num(result, "max_run_usd", money_to_usd(caps.run));
    return 0;
}

static const struct param day_count = {
    .name = "days",
    .type = PARAM_INTEGER,
    .min = 1,
    .max = 366,
    .help = "How many days to cover, ending today (default 30)",
};

const struct op op_describe_spending = {
    .name = "describe_spending",
    .group = "runs",
    .summary = "Sum the ledger by day and by model, with each model's speed and failures",
    .params = PARAMS(&day_count),
    .flags = OP_READ_ONLY | OP_PAGE,
    .handler = show_spending,
};
