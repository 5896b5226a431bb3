#include "base/str.h"
#include "cli/command.h"
#include "cli/result.h"
#include "cli/review.h"
#include "methods/review/finding.h"
#include "ops/table_review.h"

static const struct param format = {
    .name = "format",
    .choices = (const char *const[]){"text", "json", "markdown", "sarif", NULL},
    .help = "How to print the review (default text)",
};

static const struct param fail_on = {
    .name = "fail_on",
    .choices = severity_names,
    .help = "Exit 3 on a grounded finding this severe or worse, else 1 if the review is incomplete",
};

static renderer *renderer_for(const char *name)
{
    if (str_eq(name, "sarif"))
        return render_review_sarif;
    return str_eq(name, "markdown") ? render_review_markdown : render_review;
}

static int judge(const json_t *result, const char *threshold)
{
    js_each (finding, js_at(result, "findings"))
        if (js_true(finding, "grounded") &&
            str_index(severity_names, js_str(finding, "severity")) <=
                str_index(severity_names, threshold))
            return EXIT_FINDINGS;
    return js_true(result, "complete") ? EXIT_DONE : EXIT_FAILED;
}

static int run_review(struct cli *cli, const json_t *args)
{
    const char *chosen = js_str(args, "format"), *threshold = js_str(args, "fail_on");
    if (cli->json && chosen && !str_eq(chosen, "json")) {
        struct error err;
        error_set(&err, ERROR_INVALID_INPUT, "--json and --format %s disagree. Leave one out.",
                  chosen);
        return cli_fail(cli, &err);
    }
    cli->json = cli->json || str_eq(chosen, "json");

    json_t *asked = js_own(cli->arena, json_copy((json_t *)args));
    json_object_del(asked, format.name);
    json_object_del(asked, fail_on.name);

    const json_t *result = cli_watch(cli, &op_review_changes, asked);
    int code = cli_present(cli, &op_review_changes, result, renderer_for(chosen));
    return code == EXIT_DONE && threshold && !result_is_dry_run(result) ? judge(result, threshold)
                                                                        : code;
}

const struct command command_review = {
    .name = "review",
    .summary = "Have several reviewers check uncommitted work or a branch",
    .params = PARAMS(REVIEW_PARAMS, &format, &fail_on),
    .run = run_review,
    .render = render_review,
    .examples = {"review", "review --base main --agents codex,claude --focus \"the locking\"",
                 "review --base origin/main --fail-on high --format sarif > review.sarif"},
};
