#include "cli/command.h"

#include "base/alloc.h"
#include "base/str.h"

const struct command *command_find(struct arena *arena, const char *name, struct error *err)
{
    json_t *names = js_own(arena, must(json_array()));
    for (const struct command *const *row = commands, *command; (command = *row); row++) {
        if (str_eq(command->name, name))
            return command;
        js_push(names, js_text(command->name));
    }
    return fail_null(err, ERROR_INVALID_INPUT,
                     "There is no command \"%s\".%s Run `consult --help` for the list.", name,
                     str_suggest(arena, name, js_names(arena, names)));
}

const struct op *command_op(const struct command *command)
{
    struct error unknown;
    return command->op ? op_find(command->op, &unknown) : NULL;
}

const struct param *const *command_params(const struct command *command)
{
    const struct op *op = command_op(command);
    return op ? op->params : command->params;
}

const char *command_summary(const struct command *command)
{
    const struct op *op = command_op(command);
    return op && !command->summary ? op->summary : command->summary;
}

const struct word *command_word(const struct command *command, const struct param *param)
{
    for (size_t i = 0; i < MOST_WORDS; i++)
        if (str_eq(command->words[i].param, param->name))
            return &command->words[i];
    return NULL;
}

const char *command_synopsis(struct arena *arena, const struct command *command)
{
    struct buf out = {0};
    if (command != commands[0])
        buf_puts(&out, command->name);
    for (size_t i = 0; i < MOST_WORDS && command->words[i].label; i++) {
        const struct word *word = &command->words[i];
        buf_separate(&out, " ");
        buf_printf(&out, word->flags & WORD_OPTIONAL ? "[%s]" : "%s", word->label);
    }
    return buf_finish(&out, arena);
}
