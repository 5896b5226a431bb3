/* A run's calls: when each was made, and what they cost. */
#include <stdlib.h>

#include "base/str.h"
#include "methods/answers.h"
#include "ops/detail.h"
#include "os/clock.h"
#include "store/calls.h"
#include "store/details.h"

enum {
    MOST_ROWS = 600,      /* an evaluation can make tens of thousands of calls */
    LONGEST_IDLE_MS = 500 /* what is drawn of a wait between two sittings */
};

static void add_progress(json_t *entry, const struct call_record *call, bool is_running,
                         const json_t *drafts)
{
    js_set_str(entry, "status", is_running ? "RUNNING" : "UNFINISHED");
    js_each (draft, drafts)
        if (js_int(draft, "call_id", 0) == call->id)
            js_set_optional(entry, "draft", js_str(draft, "text"));
}

static json_t *describe_call(struct detail *detail, const struct call_record *call)
{
    json_t *entry = json_object();
    js_set_str(entry, "role", call->role);
    js_set_str(entry, "slug", call->slug);
    if (!detail->is_blinded || !str_starts(call->slug, BLINDED_PREFIX))
        js_set_str(entry, "model_id", call->model_id);
    js_set_int(entry, "started_ms", call->started_ms);
    js_set_optional(entry, "status", call->status);
    js_set_optional(entry, "text", call->text);
    js_set_optional(entry, "error", call->error);
    js_set_optional(entry, "images_left_out", call->images_left_out);
    js_set_bool(entry, "trimmed", call->trimmed);
    return entry;
}

static void add_usage(json_t *entry, const struct call_record *call)
{
    if (call->status)
        js_set_int(entry, "latency_ms", call->latency_ms);
    js_set_int(entry, "tokens_in", call->tokens_in);
    js_set_int(entry, "tokens_out", call->tokens_out);
    js_set_num(entry, "cost_usd", money_to_usd(call->cost));
    js_set_bool(entry, "cost_known", call->cost_known);
}

int detail_load_calls(struct detail *detail, const struct run_record *run, int number,
                      struct error *err)
{
    /* Drafts come first: a call that ends in between then has its answer, rather than neither. */
    const json_t *drafts = details_drafts(detail->store, detail->arena, run->id, err);
    struct call_records calls;
    if (!drafts || calls_load(detail->store, detail->arena, run->id, &calls, err) < 0)
        return -1;
    bool is_running = run->state == RUN_RUNNING;
    for (const struct call_record *call = calls.list; call < calls.list + calls.count; call++) {
        json_t *entry = js_push(detail->calls, describe_call(detail, call));
        js_set_int(entry, "step", number ? number : call->step);
        if (!call->status)
            add_progress(entry, call, is_running, drafts);
        if (call->status || !is_running)
            add_usage(entry, call);
    }
    return 0;
}

struct span {
    const json_t *call;
    size_t index;
    int64_t start;
};

static int by_start(const void *first, const void *second)
{
    const struct span *a = first, *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static json_t *new_timeline(const struct detail *detail)
{
    size_t count = json_array_size(detail->calls);
    struct span *spans = arena_array(detail->arena, count, sizeof *spans);
    js_each (call, detail->calls)
        spans[call_index] = (struct span){call, call_index, js_int(call, "started_ms", 0)};
    qsort(spans, count, sizeof *spans, by_start);

    json_t *timeline = json_object(), *rows = js_set(timeline, "rows", json_array());
    int64_t origin = spans[0].start, end = 0, now = clock_wall_ms() / 1000 * 1000;
    for (const struct span *span = spans; span < spans + MIN(count, MOST_ROWS); span++) {
        origin += MAX(span->start - origin - end - LONGEST_IDLE_MS, 0);
        bool is_running = str_eq(js_str(span->call, "status"), "RUNNING");
        int64_t length =
            is_running ? MAX(now - span->start, 0) : js_int(span->call, "latency_ms", 0);
        json_t *row = js_push(
            rows, detail_pick(span->call, KEYS("role", "slug", "model_id", "status", "error",
                                               "latency_ms", "cost_usd", "cost_known")));
        js_set_int(row, "from_ms", span->start - origin);
        js_set_int(row, "to_ms", span->start - origin + length);
        end = MAX(end, span->start - origin + length);
    }
    js_set_int(timeline, "span_ms", end);
    js_set_int(timeline, "more", (int64_t)(count - json_array_size(rows)));
    return timeline;
}

static int add_costs(struct detail *detail, json_t *costs, const char *by, struct error *err)
{
    const json_t *rows = details_charges(detail->store, detail->arena, &detail->record, by, err);
    json_t *lines = js_set(costs, arena_printf(detail->arena, "by_%s", by), json_array());
    money total = 0;
    bool is_known = true;
    js_each (row, rows) {
        json_t *line =
            js_push(lines, detail_pick(row, KEYS("name", "calls", "tokens_in", "tokens_out")));
        js_set_num(line, "cost_usd", money_to_usd(js_int(row, "amount", 0)));
        js_set_bool(line, "cost_known", js_int(row, "known", 0));
        total += js_int(row, "amount", 0);
        is_known = is_known && js_int(row, "known", 0);
    }
    js_set_num(costs, "cost_usd", money_to_usd(total));
    js_set_bool(costs, "cost_known", is_known);
    return rows ? 0 : -1;
}

/* What no card shows: the replies of helpers, and of an evaluation, which has no panel. */
static void add_replies(struct detail *detail)
{
    json_t *replies = js_set(detail->out, "replies", json_array());
    js_each (call, detail->calls) {
        bool has_card = detail->panel && str_eq(js_str(call, "role"), ROLE_MEMBER);
        if (!has_card && js_str(call, "text") && json_array_size(replies) < MOST_ROWS)
            js_push(replies, detail_pick(call, KEYS("role", "slug", "text")));
    }
}

int detail_add_accounts(struct detail *detail, struct error *err)
{
    if (json_array_size(detail->calls))
        js_set(detail->out, "timeline", new_timeline(detail));
    add_replies(detail);
    json_t *costs = js_set(detail->out, "costs", json_object());
    /* A model's tokens and cost would tell which card is its own. */
    if (add_costs(detail, costs, detail->is_blinded ? "member" : "model", err) < 0)
        return -1;
    return add_costs(detail, costs, "role", err);
}
