#include "cli/board.h"

#include "base/format.h"
#include "base/str.h"
#include "cli/layout.h"
#include "cli/result.h"

/* In the order in which calls are given the lines that there are. */
enum stage {
    AT_WORK,
    FAILED,
    QUEUED,
    DONE,
    STAGE_COUNT
};

static const struct {
    const char *name;
    const char *style;
    const char *sign;
} stages[STAGE_COUNT] = {
    [AT_WORK] = {"at work", CYAN, "•"},
    [FAILED] = {"without an answer", RED, "✗"},
    [QUEUED] = {"queued", DIM, "·"},
    [DONE] = {"done", GREEN, "✓"},
};

static const char *const status_words[][2] = {
    {"OK", "done"},           {"TRUNCATED", "cut short"},       {"EMPTY", "empty"},
    {"REFUSED", "refused"},   {"CONTENT_FILTERED", "filtered"}, {"RATE_LIMITED", "rate limit"},
    {"TIMEOUT", "timed out"}, {"MALFORMED", "malformed"},       {"CANCELLED", "stopped"},
    {"SKIPPED", "skipped"},
};

enum {
    SIGN_WIDTH = 2,
    LEAST_NAME_WIDTH = 12,
    MOST_NAME_WIDTH = 40,
    STATE_WIDTH = 11,
    TOKENS_WIDTH = 14,
    TIME_WIDTH = 12,
    COST_WIDTH = 11,
    BAR_WIDTH = 24,
};

/* A narrow window shortens the names, then loses the tokens, the cost and the time (width 0). */
struct columns {
    size_t name, tokens, time, cost;
};

static enum stage stage_of(const json_t *call)
{
    const char *event = js_str(call, "event");
    if (str_eq(event, "call_finished"))
        return result_has_answer(call) ? DONE : FAILED;
    return str_eq(event, "call_queued") ? QUEUED : AT_WORK;
}

static const char *state_of(const json_t *call)
{
    enum stage stage = stage_of(call);
    if (stage == QUEUED)
        return "queued";
    if (stage == AT_WORK && str_eq(js_str(call, "event"), "call_retry"))
        return "retrying";
    if (stage == AT_WORK)
        return js_str_or(call, "phase", "waiting");
    if (stage == DONE && js_true(call, "replayed"))
        return "stored";
    for (size_t i = 0; i < COUNT(status_words); i++)
        if (str_eq(js_str(call, "status"), status_words[i][0]))
            return status_words[i][1];
    return "failed";
}

static const char *name_of(struct arena *arena, const json_t *call)
{
    const char *role = js_str_or(call, "role", "member"), *slug = js_str_or(call, "slug", role);
    if (str_eq(role, "member") || str_eq(role, slug))
        return slug;
    return arena_printf(arena, "%s by %s", role, slug);
}

static const char *tokens_of(struct arena *arena, const json_t *call)
{
    return format_count(arena, js_int(call, "tokens_out", 0), "token");
}

static const char *time_of(struct arena *arena, const json_t *call)
{
    return format_duration(arena, js_int(call, "latency_ms", 0));
}

static struct columns fit_columns(struct arena *arena, const json_t *calls, size_t width)
{
    size_t longest = 0;
    js_each (call, calls) {
        size_t name = layout_width(name_of(arena, call));
        longest = MAX(longest, MIN(name, MOST_NAME_WIDTH));
    }
    struct columns columns = {MIN(longest, LEAST_NAME_WIDTH), TOKENS_WIDTH, TIME_WIDTH, COST_WIDTH};
    size_t used =
        SIGN_WIDTH + columns.name + 1 + STATE_WIDTH + TOKENS_WIDTH + TIME_WIDTH + COST_WIDTH;
    size_t *optional[] = {&columns.tokens, &columns.cost, &columns.time};
    for (size_t i = 0; i < COUNT(optional) && used > width; i++) {
        used -= *optional[i];
        *optional[i] = 0;
    }
    if (used < width)
        columns.name = MIN(longest, columns.name + width - used);
    return columns;
}

static void add_figure(struct buf *line, const char *figure, size_t width)
{
    if (width)
        layout_pad(line, figure, width, 'r');
}

static const char *draw_call(struct arena *arena, const json_t *call, const struct columns *columns)
{
    enum stage stage = stage_of(call);
    struct buf line = {0};
    buf_printf(&line, "%s%s" PLAIN " ", stages[stage].style, stages[stage].sign);
    layout_pad(&line, layout_cut(arena, name_of(arena, call), columns->name), columns->name, 'l');
    buf_printf(&line, " %s", stages[stage].style);
    layout_pad(&line, arena_printf(arena, " %s", state_of(call)), STATE_WIDTH, 'l');
    buf_puts(&line, PLAIN DIM);
    if (stage != QUEUED) {
        add_figure(&line, tokens_of(arena, call), columns->tokens);
        add_figure(&line, time_of(arena, call), columns->time);
        add_figure(&line, format_cost(arena, call), columns->cost);
    }
    buf_puts(&line, PLAIN);
    return buf_finish(&line, arena);
}

static const char *draw_hidden(struct arena *arena, const size_t *hidden)
{
    struct buf counts = {0};
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        if (hidden[stage]) {
            buf_separate(&counts, ", ");
            buf_printf(&counts, "%zu %s", hidden[stage], stages[stage].name);
        }
    }
    return arena_printf(arena, DIM "  and %s" PLAIN, buf_finish(&counts, arena));
}

const char *board_draw(struct arena *arena, const json_t *calls, size_t width, size_t height)
{
    bool crowded = json_array_size(calls) > height;
    size_t hidden[STAGE_COUNT] = {0}, shown[STAGE_COUNT];
    js_each (call, calls)
        hidden[stage_of(call)]++;
    size_t lines = crowded && height ? height - 1 : height;
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        shown[stage] = MIN(hidden[stage], lines);
        hidden[stage] -= shown[stage];
        lines -= shown[stage];
    }

    struct columns columns = fit_columns(arena, calls, width);
    struct buf out = {0};
    js_each (call, calls) {
        if (shown[stage_of(call)]) {
            shown[stage_of(call)]--;
            buf_printf(&out, "%s\n", layout_cut(arena, draw_call(arena, call, &columns), width));
        }
    }
    if (crowded && height)
        buf_printf(&out, "%s\n", layout_cut(arena, draw_hidden(arena, hidden), width));
    return buf_finish(&out, arena);
}

const char *board_bar(struct arena *arena, const json_t *event, size_t width)
{
    int64_t total = js_int(event, "total", 0), done = js_int(event, "done", 0);
    size_t cells = total > 0 ? MIN((size_t)BAR_WIDTH, width / 3) : 0;
    size_t filled = cells ? cells * (size_t)MIN(done, total) / (size_t)total : 0;
    struct buf line = {0};
    buf_puts(&line, CYAN);
    layout_repeat(&line, "█", filled);
    buf_puts(&line, PLAIN DIM);
    layout_repeat(&line, "░", cells - filled);
    buf_printf(&line, PLAIN "%s%s", cells ? " " : "", js_str_or(event, "message", ""));
    return layout_cut(arena, buf_finish(&line, arena), width);
}

const char *board_report(struct arena *arena, const json_t *call)
{
    return arena_printf(arena, "%s: %s (%s, %s, %s)",
                        layout_cut(arena, name_of(arena, call), WIDTH_UNLIMITED), state_of(call),
                        tokens_of(arena, call), time_of(arena, call), format_cost(arena, call));
}
