/*
 * Each shell gets the same rows for a command, as "ITEM|VALUES|HELP". ITEM is a word that goes on
 * with the command's name, a flag, or the place of a word: 1, 2, or * for all that are left. VALUES
 * is one of:
 *
 *   command, switch    the item takes no value
 *   text               nothing can be offered
 *   files, folders
 *   words A B C
 *   name KIND          what `consult completions --names KIND` prints
 *   names KIND         the same, with commas between
 */
#include "cli/completion.h"

#include <string.h>

#include "base/alloc.h"
#include "base/embed.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/flag.h"

const char *const completion_shells[] = {"bash", "zsh", "fish", NULL};

/* In the order of completion_shells. A case is `before`, its quoted name, `after`, rows, `end`. */
static const struct syntax {
    const char *before, *after, *row, *end;
    bool shows_help;
} syntaxes[] = {
    {"    ", ") rows=(", "\n        ", "\n    ) ;;\n", false},
    {"    ", ") rows=(", "\n        ", "\n    ) ;;\n", true},
    {"        case ", "\n            printf '%s\\n'", " \\\n                ", "\n", true},
};

/* What an argument names, where its type and choices do not say. The first row that fits wins. */
static const struct offer {
    const char *param, *values;
    const char *command; /* NULL for any */
} offers[] = {
    {"attachments", "files", NULL},
    {"file", "files", NULL},
    {"paths", "files", NULL},
    {"sarif_file", "files", NULL},
    {"from", "files", NULL},
    {"context", "files", "run"},
    {"cwd", "folders", NULL},
    {"dir", "folders", NULL},
    {"models", "names models", NULL},
    {"model", "name models", "chat"},
    {"synthesiser", "name models", NULL},
    {"by_model", "name models", NULL},
    {"arbiter", "name models", NULL},
    {"administrator", "name models", NULL},
    {"agents", "names agents", NULL},
    {"tier", "name tiers", NULL},
    {"stance", "name stances", NULL},
    {"workflow", "name workflows", NULL},
    {"provider", "name providers", NULL},
    {"hosts", "names hosts", NULL},
    {"key", "name settings", "settings"},
    {"tool", "name tools", NULL},
    {"command", "name commands", NULL},
    {"run_id", "words last", NULL},
    {"continuation_id", "words last", NULL},
};

struct script {
    struct arena *arena;
    const struct syntax *syntax;
    struct buf out;
};

/* The three shells all read this alike. */
static void add_quoted(struct script *script, const char *text)
{
    buf_printf(&script->out, "'%s'", str_replace(script->arena, text, "'", "'\\''"));
}

static void add_row(struct script *script, const char *item, const char *values, const char *help)
{
    buf_puts(&script->out, script->syntax->row);
    add_quoted(script, arena_printf(script->arena, "%s|%s|%s", item, values,
                                    help && script->syntax->shows_help ? help : ""));
}

static const char *values_of(struct arena *arena, const struct command *command,
                             const struct param *param)
{
    if (param->choices)
        return arena_printf(arena, "words %s", str_join(arena, param->choices, " "));
    for (const struct offer *offer = offers; offer < offers + COUNT(offers); offer++)
        if (str_eq(offer->param, param->name) &&
            (!offer->command || str_eq(offer->command, command->name)))
            return offer->values;
    return "text";
}

static void add_subcommands(struct script *script, const struct command *parent)
{
    const char *prefix =
        parent == commands[0] ? "" : arena_printf(script->arena, "%s ", parent->name);
    for (const struct command *const *row = commands + 1, *command; (command = *row); row++)
        if (str_starts(command->name, prefix) && !strchr(command->name + strlen(prefix), ' '))
            add_row(script, command->name + strlen(prefix), "command", command_summary(command));
}

static void add_words(struct script *script, const struct command *command)
{
    for (const struct param *const *param = command_params(command); *param; param++) {
        const struct word *word = command_word(command, *param);
        const char *values = values_of(script->arena, command, *param);
        if (!word || str_eq(values, "text"))
            continue;
        const char *place = arena_printf(script->arena, "%td", word - command->words + 1);
        add_row(script, word->flags & (WORD_REST | WORD_LIST) ? "*" : place, values, NULL);
    }
}

static void add_flags(struct script *script, const struct command *command)
{
    for (const struct flag *flag = flags_of(script->arena, command_params(command)); flag->name;
         flag++) {
        if (command_word(command, flag->param))
            continue;
        const char *values = !flag->value_label ? "switch"
                             : str_eq(flag->name, "--diff")
                                 ? "text"
                                 : values_of(script->arena, command, flag->param);
        add_row(script, flag->name, values, flag->help);
        if (flag->short_name)
            add_row(script, flag->short_name, values, flag->help);
    }
    add_row(script, "--json", "switch", "Print JSON");
    add_row(script, "--help", "switch", "Explain the command");
    if (command == commands[0])
        add_row(script, "--version", "switch", "Print the version");
}

const char *completion_script(struct arena *arena, const char *shell)
{
    struct script script = {.arena = arena,
                            .syntax = &syntaxes[str_index(completion_shells, shell)]};
    for (const struct command *const *row = commands, *command; (command = *row); row++) {
        buf_puts(&script.out, script.syntax->before);
        add_quoted(&script, command == commands[0] ? "" : command->name);
        buf_puts(&script.out, script.syntax->after);
        add_subcommands(&script, command);
        add_words(&script, command);
        add_flags(&script, command);
        buf_puts(&script.out, script.syntax->end);
    }
    const char *frame = must((void *)embed_text(arena_printf(arena, "completions/%s", shell)));
    return str_replace(arena, frame, "{{cases}}\n", buf_finish(&script.out, arena));
}
