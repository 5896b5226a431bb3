#include "cli/render.h"

#include "base/alloc.h"
#include "base/format.h"
#include "base/str.h"
#include "cli/markdown.h"
#include "cli/result.h"
#include "cli/review.h"
#include "cli/table.h"
#include "ops/table.h"

void render_markdown(struct cli *cli, const char *text)
{
    struct console *out = &cli->out;
    size_t window = console_width(out);
    if (out->is_terminal)
        text = markdown_render(cli->arena, text, MIN(window, WIDTH_OF_PROSE), out->has_colour);
    console_print(out, text);
    if (!str_ends(text, "\n"))
        console_print(out, "\n");
}

void render_table(struct cli *cli, struct table *table)
{
    console_print(&cli->out, table_finish(table, cli->arena, console_width(&cli->out)));
}

void render_json(struct cli *cli, const json_t *value)
{
    struct buf text = {0};
    js_write(&text, value, JSON_INDENT(2));
    buf_putc(&text, '\n');
    console_print(&cli->out, buf_finish(&text, cli->arena));
}

/* An evaluation plans a call for each question, under the slug NAME-q1 and so on. */
static json_t *plan_by_model(struct arena *arena, const json_t *calls)
{
    json_t *plan = js_own(arena, json_array()), *by_model = js_own(arena, json_object());
    js_each (call, calls) {
        const char *model = js_str_or(call, "model_id", "");
        json_t *line = json_object_get(by_model, model);
        double so_far = js_num(line, "estimated_usd", 0);
        if (!line) {
            line = js_push(plan, json_incref(js_set(by_model, model, json_copy(call))));
            js_set_str(line, "slug", str_replace(arena, js_str_or(call, "slug", ""), "-q1", ""));
        }
        js_set_num(line, "estimated_usd", so_far + js_num(call, "estimated_usd", 0));
    }
    return plan;
}

static void print_plan(struct cli *cli, const json_t *run)
{
    struct arena *arena = cli->arena;
    bool known = !json_is_false(js_at(run, "cost_known"));
    const char *total = format_usd(arena, js_num(run, "estimated_usd", 0), known);
    if (result_is_dry_run(run))
        console_say(&cli->out, "Dry run: nobody was asked. The estimate is " BOLD "%s" PLAIN ".",
                    total);
    else
        console_say(&cli->out, YELLOW "%s" PLAIN, js_str_or(run, "partial_reason", ""));

    struct table table = {.align = "llllr", .has_header = true};
    table_row(&table, "Panellist", "Role", "Model", "Privacy", "Estimate");
    const json_t *plan = js_at(run, "plan");
    js_each (call, js_at(run, "questions") ? plan_by_model(arena, plan) : plan)
        table_row(&table, js_str(call, "slug"), js_str(call, "role"), js_str(call, "model_id"),
                  js_str(call, "privacy_tier"),
                  format_usd(arena, js_num(call, "estimated_usd", 0), true));
    console_print(&cli->out, "\n");
    render_table(cli, &table);
    if (js_str(run, "notice"))
        console_say(&cli->out, "\n%s", js_str(run, "notice"));
}

static const char *answer_text(const json_t *answer)
{
    const char *prose = js_str(answer, "prose");
    return str_blank(prose) ? js_str_or(answer, "text", "") : prose;
}

/* The answers of a run that could not be stored come with its result. */
static const json_t *find_answer(struct cli *cli, const json_t *run, const char *slug,
                                 struct error *err)
{
    js_each (answer, js_at(run, "answers"))
        if (str_eq(js_str(answer, "slug"), slug) && str_eq(js_str(answer, "role"), "member"))
            return answer;
    json_t *args = js_own(cli->arena, must(json_object()));
    js_copy(args, run, "run_id");
    js_set_str(args, "slug", slug);
    return cli_fetch(cli, &op_get_run, args, err);
}

static void print_answer(struct cli *cli, const json_t *run, const json_t *entry)
{
    const char *slug = js_str_or(entry, "slug", ""), *model = js_str(entry, "model_id");
    struct buf title = {0};
    buf_printf(&title, "%s" BOLD YELLOW "%s" PLAIN, cli->out.has_colour ? "" : "# ", slug);
    if (model)
        buf_printf(&title, DIM " (%s)" PLAIN, model);
    console_say(&cli->out, "%s", buf_finish(&title, cli->arena));
    console_print(&cli->out, "\n");

    struct error err;
    const json_t *answer = find_answer(cli, run, slug, &err);
    if (answer)
        render_markdown(cli, answer_text(answer));
    else
        console_say(&cli->err, RED "%s" PLAIN, err.message);
}

static void print_answers(struct cli *cli, const json_t *run)
{
    static const char *const warnings[] = {"partial_reason", "notice"};
    const char *gap = "";
    for (size_t i = 0; i < COUNT(warnings); i++) {
        if (js_str(run, warnings[i])) {
            console_say(&cli->out, YELLOW "%s" PLAIN, js_str(run, warnings[i]));
            gap = "\n";
        }
    }
    js_each (place, js_at(run, "peer_ranking")) {
        console_say(&cli->out, "%s%lld. %s: %lld points from %lld judges",
                    place_index ? "" : "Ranked by their peers:\n",
                    (long long)js_int(place, "rank", 0), js_str_or(place, "slug", ""),
                    (long long)js_int(place, "points", 0), (long long)js_int(place, "ballots", 0));
        gap = "\n";
    }
    js_each (entry, js_at(run, "manifest")) {
        if (result_has_answer(entry) && !cli->out.failure) {
            console_print(&cli->out, gap);
            print_answer(cli, run, entry);
            gap = "\n";
        }
    }
}

void render_verdict(struct cli *cli, const json_t *result)
{
    if (js_at(result, "plan"))
        print_plan(cli, result);
    else if (js_str(result, "synthesis"))
        render_markdown(cli, js_str(result, "synthesis"));
    else
        print_answers(cli, result);
    if (cli->out.is_terminal && cli->err.is_terminal && !result_is_dry_run(result))
        console_print(&cli->err, "\n");
    render_footer(cli, result);
}

/* The methods whose finished runs have more to show than render_verdict() knows of. */
static const struct {
    const struct op *op;
    renderer *render;
} own_renderers[] = {
    {&op_refine, render_refine},
    {&op_sequence, render_sequence},
    {&op_vote, render_vote},
    {&op_eval, render_eval},
    {&op_ask_agent, render_answers},
    {&op_ask_agents, render_answers},
    {&op_ask_session, render_answers},
    {&op_review_changes, render_review},
    {&op_delphi_query, render_delphi},
    {&op_delphi_factcheck, render_delphi},
    {&op_run_workflow, render_outputs},
    {&op_consult_agent, render_chat},
    {&op_continue_conversation, render_chat},
};

void render_run(struct cli *cli, const json_t *result)
{
    renderer *render = render_verdict;
    for (size_t i = 0; i < COUNT(own_renderers) && result_is_finished(result); i++)
        if (str_eq(own_renderers[i].op->name, js_str(result, "tool")))
            render = own_renderers[i].render;
    render(cli, result);
}

void render_stored(struct cli *cli, const json_t *result)
{
    if (!js_at(result, "text")) {
        render_run(cli, result);
        return;
    }
    render_markdown(cli, answer_text(result));
    if (js_str(result, "error"))
        console_say(&cli->err, YELLOW "%s" PLAIN, js_str(result, "error"));
}
