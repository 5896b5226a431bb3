/* install and uninstall, and how their results read. */
#include "cli/command_install.h"

#include <string.h>

#include "base/format.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/command_keys.h"
#include "cli/prompt.h"
#include "cli/render.h"
#include "cli/signals.h"
#include "cli/ui.h"
#include "ops/table.h"
#include "os/env.h"

static const struct {
    const char *action, *done, *planned;
} phrases[] = {
    {"added", GREEN "registered in", "would be registered in"},
    {"updated", GREEN "updated in", "would be updated in"},
    {"replaced", GREEN "swapped in", "would be swapped in"},
    {"removed", GREEN "removed from", "would be removed from"},
    {"restored", GREEN "swapped back in", "would be swapped back in"},
    {"unchanged", "nothing to change in", "nothing to change in"},
};

static void print_diff(struct cli *cli, const char *diff)
{
    while (*diff) {
        int length = (int)strcspn(diff, "\n");
        const char *colour = *diff == '+' ? GREEN : *diff == '-' ? RED : DIM;
        console_print(&cli->out,
                      arena_printf(cli->arena, "  %s%.*s" PLAIN "\n", colour, length, diff));
        diff += length + (diff[length] == '\n');
    }
}

static void print_host(struct cli *cli, const json_t *host, const char *suffix, bool dry_run)
{
    const char *title = arena_printf(cli->arena, "%s%s", js_str_or(host, "title", ""), suffix);
    if (js_str(host, "problem")) {
        console_say(&cli->out, BOLD "%s:" PLAIN YELLOW " left alone." PLAIN " %s", title,
                    js_str(host, "problem"));
        return;
    }
    for (size_t i = 0; i < COUNT(phrases); i++)
        if (str_eq(phrases[i].action, js_str(host, "action")))
            console_say(&cli->out, BOLD "%s:" PLAIN " %s" PLAIN " %s", title,
                        dry_run ? phrases[i].planned : phrases[i].done,
                        js_str_or(host, "file", ""));
    js_each (note, js_at(host, "notes"))
        console_say(&cli->out, "- %s", json_string_value(note));
    print_diff(cli, js_str_or(host, "diff", ""));
}

static void print_snippet(struct cli *cli, const json_t *snippet)
{
    console_say(&cli->out, "No coding agent or editor was found. To register consult by hand, "
                           "paste this into a host's MCP settings:\n");
    render_json(cli, snippet);
}

void command_install_print_hooks(struct cli *cli, const json_t *result)
{
    bool dry_run = js_true(result, "dry_run");
    js_each (file, js_at(result, "hooks"))
        print_host(cli, file, " hooks", dry_run);
    if (!dry_run && json_array_size(js_at(result, "restart")))
        console_say(&cli->out, "\nRestart these to take up the change: %s.",
                    format_names(cli->arena, js_at(result, "restart")));
}

static void print_switches(struct cli *cli, const json_t *switches, bool dry_run)
{
    const char *name;
    json_t *value;
    json_object_foreach (js_at(switches, "changes"), name, value)
        console_say(&cli->out, BOLD "%s:" PLAIN " %s %s in %s", name,
                    dry_run ? "would be set to" : "set to",
                    json_is_string(value) ? json_string_value(value)
                    : json_is_true(value) ? "on"
                                          : "off",
                    js_str_or(switches, "file", ""));
}

static void render_hosts(struct cli *cli, const json_t *result)
{
    bool dry_run = js_true(result, "dry_run");
    print_switches(cli, js_at(result, "switches"), dry_run);
    js_each (host, js_at(result, "hosts"))
        print_host(cli, host, "", dry_run);
    js_each (host, js_at(result, "extensions"))
        print_host(cli, host, " extension", dry_run);
    command_install_print_hooks(cli, result);
    if (js_at(result, "snippet"))
        print_snippet(cli, js_at(result, "snippet"));
    else if (!js_at(result, "hosts.0") && !js_at(result, "hooks.0") &&
             !js_at(result, "extensions.0"))
        console_say(&cli->out, "consult is registered with no host, so there is nothing to undo.");
    else if (dry_run)
        console_say(&cli->out, "\nThis was a dry run, so nothing was changed.");
    js_each (warning, js_at(result, "warnings"))
        console_say(&cli->err, YELLOW "Warning:" PLAIN " %s", json_string_value(warning));
}

int command_install_present(struct cli *cli, const struct op *op, const json_t *result,
                            void (*render)(struct cli *cli, const json_t *result))
{
    int code = cli_present(cli, op, result, render);
    return code == EXIT_DONE && json_is_false(js_at(result, "complete")) ? EXIT_FAILED : code;
}

static int offer_to_store(struct cli *cli, const json_t *variables)
{
    int code = EXIT_DONE;
    const char *question =
        arena_printf(cli->arena, "Store %s now, encrypted?", format_names(cli->arena, variables));
    if (!prompt_agrees(cli, question))
        return code;
    for (const char **name = js_names(cli->arena, variables); *name; name++)
        if (command_keys_store(cli, *name, env_get(*name)) != EXIT_DONE)
            code = EXIT_FAILED;
    return code;
}

static int offer_the_app(struct cli *cli)
{
    struct error ignored;
    bool has_nobody = js_at(cli_fetch(cli, &op_list_models, NULL, &ignored), "notice") != NULL;
    const char *question = "There is no panellist to ask yet. Open the web app to add a key?";
    return has_nobody && prompt_agrees(cli, question) ? command_ui_open(cli, "providers")
                                                      : EXIT_DONE;
}

static const struct {
    const char *name, *question;
} questions[] = {
    {"sessions",
     "Turn on live sessions? An agent could then list your other open Claude Code, Codex and Grok "
     "sessions, and question a read-only fork of one. A fork knows the whole conversation, "
     "including anything pasted into it, and can reveal it to another vendor's model. `repo` "
     "allows this within one repository, and `machine` between all your sessions."},
    {"messages", "Turn on messages? Agents could then write to those sessions, and wake idle ones. "
                 "This adds hooks to each agent's settings."},
    {"tasks", "Turn on tasks? An agent could then start Codex or Grok workers, which edit files "
              "and run commands in the background."},
};

static const char *const *choices_of(const char *name)
{
    const struct param *const *param = op_install.params;
    while (!str_eq((*param)->name, name))
        param++;
    return (*param)->choices;
}

/* Adds the user's answers to `args`. A dry run tells what is still to be decided. */
static void ask_about_switches(struct cli *cli, json_t *args)
{
    struct error ignored; /* the real run will say the same */
    json_t *trial = js_own(cli->arena, json_deep_copy(args));
    js_set_bool(trial, "dry_run", true);
    const json_t *switches = js_at(cli_fetch(cli, &op_install, trial, &ignored), "switches");
    const char **undecided = js_names(cli->arena, js_at(switches, "undecided"));
    for (size_t i = 0; i < COUNT(questions); i++) {
        const char *name = questions[i].name;
        bool has_sessions =
            !str_eq(js_str_or(args, "sessions", js_str(switches, "sessions")), "off");
        if (str_index(undecided, name) < 0 || (str_eq(name, "messages") && !has_sessions))
            continue;
        const char *answer = prompt_choice(cli, questions[i].question, choices_of(name));
        if (!answer)
            return;
        js_set_str(args, name, answer);
    }
}

static int run_install(struct cli *cli, const json_t *given)
{
    json_t *args = js_own(cli->arena, json_deep_copy(given));
    if (!js_true(args, "dry_run") && prompt_is_possible(cli))
        ask_about_switches(cli, args);
    if (signals_caught())
        return EXIT_FAILED;
    const json_t *result = cli_watch(cli, &op_install, args);
    const json_t *shell_keys = js_at(result, "shell_keys");
    int code = command_install_present(cli, &op_install, result, render_hosts);
    if (!shell_keys || js_true(args, "dry_run") || !prompt_is_possible(cli))
        return code;
    int offered =
        json_array_size(shell_keys) ? offer_to_store(cli, shell_keys) : offer_the_app(cli);
    return code == EXIT_DONE ? offered : code;
}

static int run_uninstall(struct cli *cli, const json_t *args)
{
    return command_install_present(cli, &op_uninstall,
                                   cli_watch(cli, &op_uninstall, (json_t *)args), render_hosts);
}

const struct command command_install = {
    .name = "install",
    .words = {{"HOSTS", "hosts", WORD_OPTIONAL | WORD_REST}},
    .op = "install",
    .run = run_install,
    .examples = {"install", "install claude zed --dry-run", "install --replace",
                 "install --sessions=repo --messages=on"},
};

const struct command command_uninstall = {
    .name = "uninstall",
    .words = {{"HOSTS", "hosts", WORD_OPTIONAL | WORD_REST}},
    .op = "uninstall",
    .run = run_uninstall,
    .examples = {"uninstall", "uninstall cursor"},
};
