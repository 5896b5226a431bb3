#include "cli/describe.h"

#include "base/alloc.h"
#include "cli/flag.h"

static json_t *new_word(const struct word *word)
{
    json_t *entry = must(json_object());
    js_set_str(entry, "label", word->label);
    js_set_str(entry, "argument", word->param);
    js_set_bool(entry, "optional", word->flags & WORD_OPTIONAL);
    js_set_bool(entry, "many", word->flags & (WORD_REST | WORD_LIST));
    js_set_bool(entry, "stdin", word->flags & WORD_STDIN);
    return entry;
}

static json_t *new_flag(const struct flag *flag)
{
    json_t *entry = must(json_object());
    js_set_str(entry, "name", flag->name);
    js_set_str(entry, "argument", flag->param->name);
    js_set_optional(entry, "short", flag->short_name);
    js_set_optional(entry, "value", flag->value_label);
    js_set_optional(entry, "help", flag->help);
    return entry;
}

json_t *describe_command(struct arena *arena, const struct command *command)
{
    json_t *entry = js_own(arena, must(json_object()));
    js_set_str(entry, "name", command->name);
    js_set_str(entry, "synopsis", command_synopsis(arena, command));
    js_set_str(entry, "summary", command_summary(command));
    js_set_str(entry, "operation", command->op);
    json_t *words = js_set(entry, "words", json_array());
    for (size_t i = 0; i < MOST_WORDS && command->words[i].label; i++)
        js_push(words, new_word(&command->words[i]));
    json_t *flags = js_set(entry, "flags", json_array());
    for (const struct flag *flag = flags_of(arena, command_params(command)); flag->name; flag++)
        js_push(flags, new_flag(flag));
    js_set(entry, "arguments", params_schema_exact(command_params(command)));
    json_t *examples = js_set(entry, "examples", json_array());
    for (size_t i = 0; i < MOST_EXAMPLES && command->examples[i]; i++)
        js_push(examples, js_text(command->examples[i]));
    return entry;
}

static json_t *new_operation(const struct op *op)
{
    json_t *entry = must(json_object());
    js_set_str(entry, "name", op->name);
    js_set_str(entry, "group", op->group);
    js_set_str(entry, "summary", op->summary);
    js_set_str(entry, "description", op->description);
    js_set_bool(entry, "is_tool", op->flags & OP_TOOL);
    js_set_bool(entry, "is_run", op->flags & OP_RUNS);
    js_set(entry, "arguments", params_schema_exact(op->params));
    return entry;
}

json_t *describe_program(struct arena *arena)
{
    json_t *program = js_own(arena, must(json_pack("{ss}", "version", CONSULT_VERSION)));
    json_t *list = js_set(program, "commands", json_array());
    for (const struct command *const *row = commands; *row; row++)
        json_array_append(list, describe_command(arena, *row));
    list = js_set(program, "operations", json_array());
    for (const struct op *const *op = ops; *op; op++)
        js_push(list, new_operation(*op));
    return program;
}
