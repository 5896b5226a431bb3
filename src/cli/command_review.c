#include <string.h>
#include <sys/stat.h>

#include "base/str.h"
#include "cli/command.h"
#include "cli/result.h"
#include "cli/review.h"
#include "methods/review/finding.h"
#include "ops/table_review.h"
#include "os/file.h"
#include "os/path.h"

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

static const struct param sarif_file = {
    .name = "sarif_file",
    .help = "Write the review to this file too, as SARIF",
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

/* A new file takes the place of what has the name, which must not be a device or a link to one. */
static bool may_replace(struct arena *arena, const char *path)
{
    struct stat info;
    return lstat(path, &info) == 0 ? S_ISREG(info.st_mode)
                                   : file_is_folder(path_parent(arena, path));
}

static int check_outputs(const struct cli *cli, const char *chosen, const char *path,
                         struct error *err)
{
    if (cli->json && chosen && !str_eq(chosen, "json"))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "--json and --format %s disagree. Leave one out.", chosen);
    if (path && !may_replace(cli->arena, path))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "--sarif-file cannot be %s. Name a plain file in a folder that exists.",
                         path);
    return 0;
}

/* The review has been printed by now, so a failure here loses nothing. */
static int save_sarif(struct cli *cli, const json_t *result, const char *path)
{
    struct error err;
    const char *log = js_dump(cli->arena, review_sarif(cli->arena, result));
    if (file_write(path, log, strlen(log), &err) == 0)
        return EXIT_DONE;
    console_say(&cli->err, "consult: %s", err.message);
    return EXIT_FAILED;
}

static int run_review(struct cli *cli, const json_t *args)
{
    const char *chosen = js_str(args, "format"), *threshold = js_str(args, "fail_on");
    const char *path = js_str(args, sarif_file.name);
    path = path ? path_absolute(cli->arena, NULL, path) : NULL;
    struct error err;
    if (check_outputs(cli, chosen, path, &err) < 0)
        return cli_fail(cli, &err);
    cli->json = cli->json || str_eq(chosen, "json");

    json_t *asked = js_own(cli->arena, json_copy((json_t *)args));
    json_object_del(asked, format.name);
    json_object_del(asked, fail_on.name);
    json_object_del(asked, sarif_file.name);

    const json_t *result = cli_watch(cli, &op_review_changes, asked);
    int code = cli_present(cli, &op_review_changes, result, renderer_for(chosen));
    if (code != EXIT_DONE || result_is_dry_run(result))
        return code;
    if (path && save_sarif(cli, result, path) != EXIT_DONE)
        return EXIT_FAILED;
    return threshold ? judge(result, threshold) : EXIT_DONE;
}

const struct command command_review = {
    .name = "review",
    .summary = "Have several reviewers check uncommitted work or a branch",
    .params = PARAMS(REVIEW_PARAMS, &format, &sarif_file, &fail_on),
    .run = run_review,
    .render = render_review,
    .examples = {"review", "review --base main --agents codex,claude --focus \"the locking\"",
                 "review --staged --fail-on high",
                 "review --base origin/main --fail-on high --format sarif > review.sarif"},
};
