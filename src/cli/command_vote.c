#include "base/format.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/render.h"
#include "cli/table.h"

enum {
    MOST_PANELS_SHOWN = 10,
    ANSWER_EXCERPT_BYTES = 200
};

static void print_warnings(struct console *console, const json_t *run)
{
    const char *shortfall = js_str(run, "partial_reason"), *notice = js_str(run, "notice");
    if (shortfall)
        console_say(console, YELLOW "%s" PLAIN, shortfall);
    if (notice)
        console_say(console, YELLOW "%s" PLAIN, notice);
}

/* Only the answer goes to stdout, so that a script can take it. */
void render_vote(struct cli *cli, const json_t *run)
{
    struct arena *arena = cli->arena;
    print_warnings(&cli->err, run);
    if (js_str(run, "answer"))
        console_print(&cli->out, arena_printf(arena, "%s\n", js_str(run, "answer")));
    js_each (vote, js_at(run, "votes"))
        console_say(&cli->err, DIM "%s (%s): %s" PLAIN,
                    format_count(arena, js_int(vote, "count", 0), "vote"),
                    format_names(arena, js_at(vote, "members")),
                    str_excerpt(arena, js_str_or(vote, "answer", ""), ANSWER_EXCERPT_BYTES));
    render_footer(cli, run);
}

static const char *role_of(const json_t *run, const json_t *entry)
{
    if (json_equal(js_at(entry, "members"), js_at(run, "recommended")))
        return js_true(run, "conclusive") ? "recommended" : "choice so far";
    return json_equal(js_at(entry, "members"), js_at(run, "best")) ? "best" : NULL;
}

static void add_score(struct arena *arena, struct table *table, const json_t *run,
                      const json_t *entry)
{
    const char *names = format_names(arena, js_at(entry, "members")), *role = role_of(run, entry);
    table_row(table,
              arena_printf(arena, "%s%s%s", js_at(entry, "members.1") ? "vote: " : "", names,
                           role ? arena_printf(arena, GREEN " (%s)" PLAIN, role) : ""),
              arena_printf(arena, "%.1f%%", 100 * js_num(entry, "accuracy", 0)),
              arena_printf(arena, "%.1f-%.1f%%", 100 * js_num(entry, "interval.0", 0),
                           100 * js_num(entry, "interval.1", 0)),
              format_number(arena, js_int(entry, "unanswered", 0)),
              arena_printf(arena, "%.2f", js_num(entry, "calls_per_question", 0)),
              format_duration(arena, js_int(entry, "ms_per_question", 0)),
              format_cost(arena, entry));
}

static size_t rank_of(const json_t *panels, size_t index)
{
    int64_t correct = js_int(json_array_get(panels, index), "correct", 0);
    size_t ahead = 0;
    js_each (other, panels)
        ahead += js_int(other, "correct", 0) + (other_index < index) > correct;
    return ahead;
}

static void print_scores(struct cli *cli, const json_t *run)
{
    struct table table = {.align = "lrrrrrr", .has_header = true};
    table_row(&table, "Panel", "Right", "95% range", "Blank", "Calls", "Time", "Cost");
    js_each (model, js_at(run, "models"))
        add_score(cli->arena, &table, run, model);
    const json_t *panels = js_at(run, "panels");
    size_t hidden = 0;
    js_each (panel, panels) {
        if (rank_of(panels, panel_index) < MOST_PANELS_SHOWN || role_of(run, panel))
            add_score(cli->arena, &table, run, panel);
        else
            hidden++;
    }
    console_say(&cli->out, BOLD "%s" PLAIN "\n", js_str_or(run, "recommendation", ""));
    render_table(cli, &table);
    console_say(&cli->out, DIM "\nCalls and time are for one question, and cost for all %s." PLAIN,
                format_number(cli->arena, js_int(run, "scored", 0)));
    if (hidden)
        console_say(&cli->out, DIM "--json lists %s that did no better." PLAIN,
                    format_count(cli->arena, (int64_t)hidden, "more vote"));
}

void render_eval(struct cli *cli, const json_t *run)
{
    print_warnings(&cli->out, run);
    if (js_at(run, "models"))
        print_scores(cli, run);
    render_footer(cli, run);
}

const struct command command_vote = {
    .name = "vote",
    .words = {{"QUESTION", "prompt", WORD_REST | WORD_STDIN}},
    .op = "vote",
    .render = render_run,
    .examples = {"vote \"How many primes are there below 100?\"",
                 "vote \"What does it print?\" -f puzzle.py --models gpt,claude-opus,gemini-pro"},
};

const struct command command_eval = {
    .name = "eval",
    .words = {{"FILE", "file", 0}},
    .op = "eval",
    .render = render_run,
    .examples = {"eval questions.csv --models gpt,claude-opus,gemini-pro --dry-run",
                 "eval questions.jsonl --models gpt,claude-opus,gemini-pro --max-run-usd 10"},
};
