#include "cli/render.h"

#include "base/format.h"
#include "base/str.h"
#include "cli/result.h"

static void print_who_answered(struct cli *cli, const json_t *run)
{
    struct buf names = {0};
    js_each (entry, js_at(run, "manifest")) {
        const char *status = js_str(entry, "status");
        if (result_has_answer(entry)) {
            buf_separate(&names, ", ");
            buf_puts(&names, js_str_or(entry, "slug", ""));
            buf_puts(&names, str_eq(status, "TRUNCATED") ? " (cut short)" : "");
        }
    }
    if (names.length && js_str(run, "synthesis") && js_str(run, "synthesiser"))
        buf_printf(&names, "; synthesised by %s", js_str(run, "synthesiser"));
    if (names.length)
        console_say(&cli->err, DIM "Answered by %s." PLAIN, buf_text(&names));
    buf_release(&names);
}

static void print_who_did_not(struct cli *cli, const json_t *run)
{
    js_each (entry, js_at(run, "manifest")) {
        const char *status = js_str_or(entry, "status", "");
        if (!result_has_answer(entry))
            console_say(&cli->err, RED "No answer from %s:" PLAIN " %s",
                        js_str_or(entry, "slug", ""), js_str_or(entry, "error", status));
    }
    js_each (member, js_at(run, "left_out"))
        console_say(&cli->err, YELLOW "Left out %s:" PLAIN " %s", js_str_or(member, "name", ""),
                    js_str_or(member, "reason", ""));
    if (json_array_size(js_at(run, "pending")))
        console_say(&cli->err, DIM "Yet to answer: %s." PLAIN,
                    format_names(cli->arena, js_at(run, "pending")));
}

static void print_attachments(struct cli *cli, const json_t *run)
{
    struct arena *arena = cli->arena;
    struct buf sent = {0};
    js_each (attachment, js_at(run, "attachments")) {
        buf_separate(&sent, ", ");
        buf_printf(&sent, "%s (%s)", js_str_or(attachment, "label", ""),
                   format_bytes(arena, js_int(attachment, "bytes", 0)));
    }
    if (sent.length)
        console_say(&cli->err, DIM "Attached: %s." PLAIN, buf_text(&sent));
    buf_release(&sent);

    js_each (attachment, js_at(run, "attachments"))
        js_each (find, js_at(attachment, "redacted"))
            console_say(&cli->err, YELLOW "Redacted from %s:" PLAIN " %s, line %lld.",
                        js_str_or(attachment, "label", ""), js_str_or(find, "kind", ""),
                        (long long)js_int(find, "line", 0));
    js_each (entry, js_at(run, "manifest"))
        js_each (part, js_at(entry, "trimmed"))
            console_say(&cli->err, YELLOW "Trimmed for %s:" PLAIN " %s, to %s of %s.",
                        js_str_or(entry, "slug", ""), js_str_or(part, "label", ""),
                        format_bytes(arena, js_int(part, "kept_bytes", 0)),
                        format_bytes(arena, js_int(part, "of_bytes", 0)));
}

static void print_who_did_not_see(struct cli *cli, const json_t *run)
{
    const char *slug;
    json_t *why;
    json_object_foreach (js_at(run, "images_left_out"), slug, why)
        console_say(&cli->err, YELLOW "Images left out for %s:" PLAIN " %s", slug,
                    json_string_value(why));
}

void render_passages(struct cli *cli, const json_t *passages)
{
    struct buf sources = {0};
    js_each (passage, passages) {
        buf_separate(&sources, ", ");
        buf_puts(&sources, js_str_or(passage, "title", ""));
        if (js_int(passage, "page", 0))
            buf_printf(&sources, " page %lld", (long long)js_int(passage, "page", 0));
        else if (js_int(passage, "line", 0))
            buf_printf(&sources, ":%lld", (long long)js_int(passage, "line", 0));
        buf_puts(&sources, js_true(passage, "stale") ? " (stale)" : "");
    }
    if (sources.length)
        console_say(&cli->err, DIM "Drew on: %s." PLAIN, buf_text(&sources));
    buf_release(&sources);
}

/* The command has a line of its own and is never wrapped, so that it can be copied. */
static void advise(struct cli *cli, const char *advice, const char *verb, const char *id,
                   const char *flags)
{
    console_say(&cli->err, "%s", advice);
    console_print(&cli->err, arena_printf(cli->arena, "  consult %s %s%s\n", verb, id, flags));
}

/* A command shows only what it made of the answers, and `show` cannot give the rest later. */
static void print_unsaved(struct cli *cli, const json_t *run)
{
    const char *file = js_str(run, "answers_file");
    js_each (answer, file ? NULL : js_at(run, "answers"))
        console_print(&cli->err,
                      arena_printf(cli->arena, "\n# %s (%s)\n\n%s\n\n", js_str(answer, "slug"),
                                   js_str(answer, "role"), js_str(answer, "text")));
    console_say(&cli->err, RED "Not all of this run could be stored." PLAIN
                               " Keep this output, and check the disk's free space.");
    if (file)
        console_print(&cli->err, arena_printf(cli->arena, "Every answer is in %s\n", file));
}

static void print_next_step(struct cli *cli, const json_t *run, const char *id)
{
    const char *state = js_str_or(run, "state", "done");
    if (js_true(run, "unsaved"))
        print_unsaved(cli, run);
    else if (str_eq(state, "running"))
        advise(cli, "Still running. Look again with:", "show", id, "");
    else if (result_is_over_cap(run))
        advise(cli, "To go ahead, raise the cap:", "resume", id, " --max-run-usd N");
    else if (str_eq(state, "failed"))
        advise(cli, "The run failed. Try it again with:", "resume", id, "");
    else if (!str_eq(state, "done"))
        advise(cli, arena_printf(cli->arena, "The run was %s. Finish it with:", state), "resume",
               id, "");
}

void render_footer(struct cli *cli, const json_t *result)
{
    print_who_answered(cli, result);
    print_who_did_not(cli, result);
    print_attachments(cli, result);
    render_passages(cli, js_at(result, "passages"));
    print_who_did_not_see(cli, result);

    const char *id = js_str(result, "run_id");
    if (!id)
        return;
    if (!js_at(result, "plan"))
        console_say(&cli->err, DIM "Cost %s%s, %s, run %s" PLAIN, format_cost(cli->arena, result),
                    json_is_false(js_at(result, "cost_known")) ? " (not known exactly)" : "",
                    format_duration(cli->arena, js_int(result, "wall_ms", 0)), id);
    print_next_step(cli, result, id);
}

void render_failure(struct cli *cli, const json_t *result)
{
    console_say(&cli->err, BOLD RED "consult:" PLAIN " %s", js_str_or(result, "error.message", ""));
    const char *id = js_str(result, "error.run_id");
    if (id && error_kind_of(js_str(result, "error.code")) == ERROR_UPSTREAM)
        advise(cli, "To try this run again:", "resume", id, "");
}
