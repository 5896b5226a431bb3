#include "cli/review.h"

#include "base/format.h"
#include "base/str.h"
#include "cli/render.h"
#include "cli/result.h"

enum {
    MOST_NAMED = 20,
    PLACE_BYTES = 1000
};

const char *review_place(struct arena *arena, const json_t *finding)
{
    const char *file = str_excerpt(arena, js_str_or(finding, "file", "(no file)"), PLACE_BYTES);
    long long line = js_int(finding, "line", 0);
    return line ? arena_printf(arena, "%s:%lld", file, line) : file;
}

/* Adds "LEAD: a.c (why), b.c:3 (why)." unless the list is empty. */
static void add_places(struct arena *arena, json_t *remarks, const char *lead, const json_t *list,
                       const char *why)
{
    size_t count = json_array_size(list);
    struct buf text = {0};
    for (size_t i = 0; i < MIN(count, MOST_NAMED); i++) {
        const json_t *item = json_array_get(list, i);
        buf_separate(&text, ", ");
        buf_printf(&text, "%s (%s)", review_place(arena, item), js_str_or(item, why, ""));
    }
    if (count > MOST_NAMED)
        buf_printf(&text, " and %zu more, which --json lists", count - MOST_NAMED);
    if (count)
        js_push(remarks, json_sprintf("%s: %s.", lead, buf_finish(&text, arena)));
}

json_t *review_remarks(struct arena *arena, const json_t *result)
{
    json_t *remarks = js_own(arena, json_array());
    js_each (reviewer, js_at(result, "results"))
        if (js_str(reviewer, "error"))
            js_push(remarks, json_sprintf("%s: %s", js_str_or(reviewer, "agent", ""),
                                          js_str(reviewer, "error")));
    add_places(arena, remarks, "Skipped", js_at(result, "skipped"), "reason");
    add_places(arena, remarks, "Redacted", js_at(result, "redactions"), "kind");
    return remarks;
}

/* Every line is indented, so that no model's text can pass for a finding of its own. */
static void print_indented(struct cli *cli, const char *lead, const char *text)
{
    size_t width = console_width(&cli->out);
    struct buf out = {0};
    layout_hang(&out, "    ", "    ", arena_printf(cli->arena, "%s%s", lead, text),
                cli->out.is_terminal ? MIN(width, WIDTH_OF_PROSE) : width);
    console_print(&cli->out, buf_finish(&out, cli->arena));
}

static void print_finding(struct cli *cli, const json_t *finding)
{
    struct arena *arena = cli->arena;
    const char *severity = js_str_or(finding, "severity", "");
    const char *colour = str_eq(severity, "low") ? CYAN : str_eq(severity, "medium") ? YELLOW : RED;
    console_print(&cli->out,
                  arena_printf(arena, "\n" BOLD "%s: %s%s" PLAIN DIM ", found by %s" PLAIN "\n",
                               review_place(arena, finding), colour, severity,
                               format_names(arena, js_at(finding, "found_by"))));
    if (js_str(finding, "doubt"))
        print_indented(cli, YELLOW "Not grounded:" PLAIN " ",
                       arena_printf(arena, "%s.", js_str(finding, "doubt")));
    if (js_str(finding, "code"))
        print_indented(cli, DIM "> ", str_replace(arena, js_str(finding, "code"), "\n", "\n> "));
    print_indented(cli, "", js_str_or(finding, "problem", ""));
    js_each (other, js_at(finding, "also"))
        print_indented(cli, arena_printf(arena, DIM "%s: ", js_str_or(other, "agent", "")),
                       js_str_or(other, "problem", ""));
    if (js_str(finding, "fix"))
        print_indented(cli, GREEN "Fix:" PLAIN " ", js_str(finding, "fix"));
}

static void print_reviewers(struct cli *cli, const json_t *result)
{
    js_each (reviewer, js_at(result, "results")) {
        const char *session = js_str(reviewer, "session_id");
        int64_t parts = js_int(reviewer, "parts", 1);
        console_say(&cli->err, DIM "%s: %s%s%s%s" PLAIN, js_str_or(reviewer, "agent", ""),
                    js_str(reviewer, "error") ? "incomplete, " : "",
                    format_count(cli->arena, js_int(reviewer, "findings", 0), "finding"),
                    parts > 1 ? arena_printf(cli->arena, " in %lld parts", (long long)parts) : "",
                    session ? arena_printf(cli->arena, ", session %s", session) : "");
    }
}

void render_review(struct cli *cli, const json_t *result)
{
    if (!result_is_finished(result)) {
        render_verdict(cli, result);
        return;
    }
    if (js_str(result, "partial_reason"))
        console_say(&cli->out, YELLOW "%s" PLAIN, js_str(result, "partial_reason"));
    console_say(&cli->out, "%s", js_str_or(result, "summary", ""));
    js_each (finding, js_at(result, "findings"))
        print_finding(cli, finding);
    js_each (reviewer, js_at(result, "results")) {
        if (!js_str(reviewer, "reply"))
            continue;
        console_say(&cli->out, "\n" BOLD "What %s wrote:" PLAIN, js_str_or(reviewer, "agent", ""));
        print_indented(cli, "", js_str(reviewer, "reply"));
    }
    json_t *remarks = review_remarks(cli->arena, result);
    console_print(&cli->out, json_array_size(remarks) ? "\n" : "");
    js_each (remark, remarks)
        console_say(&cli->out, "%s", json_string_value(remark));

    if (!js_at(result, "results.0"))
        return;
    if (cli->out.is_terminal && cli->err.is_terminal)
        console_print(&cli->err, "\n");
    print_reviewers(cli, result);
    render_footer(cli, result);
}
