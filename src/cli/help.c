#include "cli/help.h"

#include "base/str.h"
#include "cli/flag.h"
#include "cli/table.h"

struct help {
    struct arena *arena;
    size_t width;
    struct buf out;
};

static void add_heading(struct help *help, const char *heading)
{
    buf_printf(&help->out, "\n" BOLD "%s" PLAIN "\n", heading);
}

static void add_section(struct help *help, const char *heading, struct table *table)
{
    const char *lines = table_finish(table, help->arena, help->width - MIN(help->width, 2));
    if (!*lines)
        return;
    add_heading(help, heading);
    for (const char **line = layout_wrap(help->arena, lines, WIDTH_UNLIMITED); *line; line++)
        buf_printf(&help->out, "  %s\n", *line);
}

static const char *describe(struct help *help, const char *text, const struct param *param)
{
    if (!param->choices)
        return text;
    return arena_printf(help->arena, "%s: %s", text ? text : "",
                        str_join(help->arena, param->choices, ", "));
}

static void add_words(struct help *help, const struct command *command)
{
    struct table table = {.align = "ll"};
    for (const struct param *const *param = command_params(command); *param; param++) {
        const struct word *word = command_word(command, *param);
        if (!word)
            continue;
        const char *text = describe(help, (*param)->help, *param);
        if (word->flags & WORD_STDIN)
            text = arena_printf(help->arena, "%s; - reads it from stdin", text);
        table_row(&table, word->label, text);
    }
    add_section(help, "Arguments", &table);
}

static const char *flag_synopsis(struct help *help, const struct flag *flag)
{
    struct buf out = {0};
    if (flag->short_name)
        buf_printf(&out, "%s, ", flag->short_name);
    if (flag->value_label)
        buf_printf(&out, "%s %s", flag->name, flag->value_label);
    else
        buf_printf(&out, "--[no-]%s", flag->name + 2);
    return buf_finish(&out, help->arena);
}

static void add_flags(struct help *help, const char *heading, const struct command *command)
{
    struct table table = {.align = "ll"};
    for (const struct flag *flag = flags_of(help->arena, command_params(command)); flag->name;
         flag++)
        if (!flag->is_negation && !command_word(command, flag->param))
            table_row(&table, flag_synopsis(help, flag), describe(help, flag->help, flag->param));
    if (command->op)
        table_row(&table, "--json", "Print the result, or the failure, as JSON");
    add_section(help, heading, &table);
}

static void add_examples(struct help *help, const struct command *command)
{
    add_heading(help, "Examples");
    for (size_t i = 0; i < MOST_EXAMPLES && command->examples[i]; i++)
        buf_printf(&help->out, "  consult %s\n", command->examples[i]);
}

static void add_operations(struct help *help)
{
    struct table table = {.align = "ll"};
    for (const struct op *const *op = ops; *op; op++)
        table_row(&table, (*op)->name, (*op)->summary);
    add_section(help, "Operations", &table);
}

static void explain_command(struct help *help, const struct command *command)
{
    layout_hang(&help->out, "", "", command_summary(command), help->width);
    add_heading(help, "Usage");
    buf_printf(&help->out, "  consult %s [FLAGS]\n", command_synopsis(help->arena, command));
    add_words(help, command);
    add_flags(help, "Flags", command);
    if (str_eq(command->name, "call"))
        add_operations(help);
    add_examples(help, command);
}

static void explain_program(struct help *help)
{
    layout_hang(
        &help->out, "", "",
        "consult asks a panel of models at once, and gives a verdict with the dissent kept.",
        help->width);
    add_heading(help, "Usage");
    buf_puts(&help->out, "  consult \"QUESTION\" [FLAGS]\n"
                         "  consult COMMAND [ARGUMENTS] [FLAGS]\n"
                         "  consult --version\n");
    struct table table = {.align = "ll"};
    for (const struct command *const *row = commands + 1, *command; (command = *row); row++)
        table_row(&table, command_synopsis(help->arena, command), command_summary(command));
    add_section(help, "Commands", &table);
    add_flags(help, "Flags for a question", commands[0]);
    add_examples(help, commands[0]);
}

void help_print(struct arena *arena, struct console *console, const struct command *command)
{
    size_t window = console_width(console);
    struct help help = {.arena = arena, .width = MIN(window, WIDTH_OF_PROSE)};
    if (command)
        explain_command(&help, command);
    else
        explain_program(&help);
    console_print(console, buf_finish(&help.out, arena));
}
