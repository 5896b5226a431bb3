/* consult refine, and consult sequence. */
#include "base/str.h"
#include "cli/command.h"
#include "cli/render.h"

void render_refine(struct cli *cli, const json_t *result)
{
    js_each (verdict, js_at(result, "verdicts"))
        if (json_is_number(js_at(verdict, "score")))
            console_say(&cli->err, DIM "Round %lld: %.2f" PLAIN,
                        (long long)js_int(verdict, "round", 0), js_num(verdict, "score", 0));
    /* Apart from its scores, it reads as a consult does. */
    json_t *as_consult = js_own(cli->arena, json_copy((json_t *)result));
    js_set(as_consult, "manifest", json_incref(js_at(result, "final_manifest")));
    render_verdict(cli, as_consult);
}

void render_sequence(struct cli *cli, const json_t *result)
{
    if (js_str(result, "partial_reason"))
        console_say(&cli->out, YELLOW "%s" PLAIN "\n", js_str(result, "partial_reason"));
    js_each (step, js_at(result, "steps")) {
        if (!js_str(step, "synthesis"))
            continue;
        console_print(&cli->out, step_index ? "\n" : "");
        render_markdown(cli, arena_printf(cli->arena, "# Step %zu\n\n%s", step_index + 1,
                                          js_str(step, "synthesis")));
    }
    render_footer(cli, result);
}

const struct command command_refine = {
    .name = "refine",
    .words = {{"QUESTION", "prompt", WORD_REST | WORD_STDIN}},
    .op = "refine",
    .render = render_run,
    .examples = {"refine \"How should we shard this table?\" -f schema.sql --max-rounds 4",
                 "refine \"And with ten times the writes?\" --continuation-id last"},
};

const struct command command_sequence = {
    .name = "sequence",
    .words = {{"QUESTION...", "prompts", WORD_LIST}},
    .op = "sequence",
    .render = render_run,
    .examples = {"sequence \"What could cause this?\" \"How do we tell which?\" -f crash.log"},
};
