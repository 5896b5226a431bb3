/* consult doctor. */
#include "base/format.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/render.h"

static const char *mark_of(const char *state)
{
    if (str_eq(state, "fault"))
        return RED "FAULT" PLAIN;
    return str_eq(state, "note") ? YELLOW "note " PLAIN : GREEN "ok   " PLAIN;
}

static void render_doctor(struct cli *cli, const json_t *result)
{
    if (!js_at(result, "checks")) {
        render_json(cli, result);
        return;
    }
    const char *area = NULL;
    js_each (check, js_at(result, "checks")) {
        if (!str_eq(area, js_str(check, "area")))
            console_say(&cli->out, "%s" BOLD "%s" PLAIN, area ? "\n" : "",
                        js_str_or(check, "area", ""));
        area = js_str(check, "area");
        console_say(&cli->out, "- %s %s: %s", mark_of(js_str(check, "state")),
                    js_str_or(check, "name", ""),
                    str_replace(cli->arena, js_str_or(check, "detail", ""), "\n- ", " "));
    }
    int64_t faults = js_int(result, "faults", 0);
    console_say(&cli->out, "\n%s found.",
                faults ? format_count(cli->arena, faults, "fault") : "No fault");
}

static int run_doctor(struct cli *cli, const json_t *args)
{
    const struct op *op = command_op(&command_doctor);
    const json_t *result = cli_watch(cli, op, (json_t *)args);
    int code = cli_present(cli, op, result, render_doctor);
    return code == EXIT_DONE && js_int(result, "faults", 0) ? EXIT_FAILED : code;
}

const struct command command_doctor = {
    .name = "doctor",
    .op = "doctor",
    .run = run_doctor,
    .examples = {"doctor", "doctor --ping --ask", "doctor --config"},
};
