#include "cli/parse.h"

#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/list.h"
#include "base/str.h"
#include "base/text.h"
#include "cli/flag.h"
#include "cli/mistyped.h"
#include "os/file.h"

#define SPACES " \t\n"

struct parser {
    struct arena *arena;
    const struct command *command;
    const struct flag *flags;
    json_t *args;
    const char **words;
    const struct flag **word_follows; /* for each word, the flag just before it, or NULL */
    size_t word_count;
    bool is_named, flags_ended;
};

static bool has_dash(const char *typed)
{
    return typed[0] == '-' && typed[1];
}

/* A question may start with a dash, as "--force or not?" does. A flag's name has no spaces. */
static bool is_flag(const struct flag *flags, const char *typed)
{
    if (!has_dash(typed))
        return false;
    return !strpbrk(typed, SPACES) || (flag_find(flags, typed) && !strchr(SPACES, typed[2]));
}

/* Where the first word would be if the flags were this command's, or NULL if they are not. */
static const char **first_word(struct arena *arena, const struct command *command,
                               const char **typed)
{
    const struct flag *flags = flags_of(arena, command_params(command));
    for (; *typed && is_flag(flags, *typed); typed++) {
        const struct flag *flag = flag_find(flags, *typed);
        if (!flag)
            return NULL;
        if (flag->value_label && !flag_attached_value(*typed) && typed[1])
            typed++;
    }
    return typed;
}

/* How many of the words at `typed` spell the command's name: all of its words, or 0. */
static size_t name_length(struct arena *arena, const struct command *command, const char **typed)
{
    const char **name = str_split(arena, command->name, ' ');
    size_t length = 0;
    for (; typed && name[length]; length++)
        if (!str_eq(name[length], typed[length]))
            return 0;
    return length;
}

static void take_command(struct arena *arena, struct request *request)
{
    const char **question = first_word(arena, commands[0], request->rest), **name = NULL;
    size_t longest = 0;
    for (const struct command *const *row = commands, *command; (command = *row); row++) {
        const char **own = first_word(arena, command, request->rest);
        const char **start = own ? own : question;
        size_t length = name_length(arena, command, start);
        if (length > longest) {
            request->command = command;
            longest = length;
            name = start;
        }
    }
    request->is_named = name != NULL;
    if (name)
        memmove(name, name + longest, (list_length(name + longest) + 1) * sizeof *name);
}

struct request parse_request(struct arena *arena, const char *const *argv)
{
    struct request request = {.command = commands[0]};
    request.rest = arena_array(arena, list_length(argv) + 1, sizeof *request.rest);
    size_t count = 0;
    for (; *argv && !str_eq(*argv, "--"); argv++) {
        if (str_eq(*argv, "--json"))
            request.json = true;
        else if (str_eq(*argv, "--help") || str_eq(*argv, "-h"))
            request.help = true;
        else if (str_eq(*argv, "--version"))
            request.version = true;
        else
            request.rest[count++] = *argv;
    }
    while (*argv)
        request.rest[count++] = *argv++;
    take_command(arena, &request);
    return request;
}

/* Ends a complaint about usage with the right form. Gives -1 to return. */
static int add_usage(const struct parser *parser, struct error *err)
{
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s\nUsage: consult %s. For more, run `consult help %s`.", err->message,
                     command_synopsis(parser->arena, parser->command), parser->command->name);
}

/* A sentence naming the commands that begin with this one's name, or "" if there are none. */
static const char *subcommands(struct arena *arena, const struct command *parent)
{
    const char *prefix = arena_printf(arena, "%s ", parent->name);
    struct buf names = {0};
    for (const struct command *const *row = commands; *row; row++)
        if (str_starts((*row)->name, prefix)) {
            buf_separate(&names, ", ");
            buf_puts(&names, (*row)->name + strlen(prefix));
        }
    const char *list = buf_finish(&names, arena);
    return *list ? arena_printf(arena, " It can be followed by one of %s.", list) : "";
}

static int refuse_unquoted(const struct parser *parser, struct error *err)
{
    error_set(err, ERROR_INVALID_INPUT,
              "This command takes no such word or flag.%s " PARSE_NO_KEYS
              " `consult keys set PROVIDER` asks for the key, or reads it from a pipe.",
              subcommands(parser->arena, parser->command));
    return add_usage(parser, err);
}

/* A sentence naming the command's flags, or "" if it has none. */
static const char *list_flags(const struct parser *parser)
{
    struct buf names = {0};
    for (const struct flag *flag = parser->flags; flag->name; flag++)
        if (!flag->is_negation && !command_word(parser->command, flag->param)) {
            buf_separate(&names, ", ");
            buf_puts(&names, flag->name);
        }
    const char *list = buf_finish(&names, parser->arena);
    return *list ? arena_printf(parser->arena, " The flags are %s.", list) : "";
}

static int unknown_flag(const struct parser *parser, const char *typed, struct error *err)
{
    if (parser->command->may_be_given_keys)
        return refuse_unquoted(parser, err);
    if (!parser->is_named && mistyped_check_start(parser->arena, parser->words, err) < 0)
        return -1;
    json_t *names = js_own(parser->arena, must(json_pack("[sss]", "json", "help", "version")));
    for (const struct flag *flag = parser->flags; flag->name; flag++)
        js_push(names, js_text(flag->name + strlen("--")));
    /* The dashes are left out of the comparison, or every short flag would be near every other. */
    const char *name = arena_strndup(parser->arena, typed, strcspn(typed, "="));
    const char *near =
        str_suggest(parser->arena, name + strspn(name, "-"), js_names(parser->arena, names));
    near = str_replace(parser->arena, near, " mean ", " mean --");
    near = str_replace(parser->arena, near, " or ", " or --");
    error_set(err, ERROR_INVALID_INPUT, "There is no flag %s here.%s", name,
              *near ? near : list_flags(parser));
    return add_usage(parser, err);
}

/* Gives how many of the words at `typed` the flag used, or -1. */
static int take_flag(struct parser *parser, const char *const *typed, struct error *err)
{
    const struct flag *flag = flag_find(parser->flags, *typed);
    if (!flag)
        return unknown_flag(parser, *typed, err);
    const char *value = flag_attached_value(*typed);
    bool takes_next = flag->value_label && !value;
    if (takes_next &&
        (!typed[1] || (str_starts(typed[1], "--") && is_flag(parser->flags, typed[1]))))
        return fail_with(err, ERROR_INVALID_INPUT, "%s needs a value. Write %s %s.", *typed, *typed,
                         flag->value_label);
    if (flag_apply(parser->arena, flag, takes_next ? typed[1] : value, parser->args, err) < 0)
        return -1;
    return takes_next ? 2 : 1;
}

static int take_flags(struct parser *parser, const char *const *typed, struct error *err)
{
    const char *dashed_word = NULL;
    const struct flag *before = NULL;
    for (int used; *typed; typed += used) {
        used = 1;
        if (parser->flags_ended || !is_flag(parser->flags, *typed)) {
            parser->word_follows[parser->word_count] = before;
            before = NULL;
            parser->words[parser->word_count++] = *typed;
            dashed_word = !parser->flags_ended && has_dash(*typed) ? *typed : dashed_word;
        } else if (str_eq(*typed, "--")) {
            parser->flags_ended = true;
        } else if ((used = take_flag(parser, typed, err)) < 0) {
            return -1;
        } else {
            before = flag_find(parser->flags, *typed);
        }
    }
    /* Beside a question, "--tier nano" in quotes is a flag gone wrong, not more of the question. */
    return dashed_word && parser->word_count > 1 ? unknown_flag(parser, dashed_word, err) : 0;
}

const char *parse_stdin(struct arena *arena, struct error *err)
{
    struct buf bytes = {0};
    const char *text = NULL;
    if (file_read_fd(STDIN_FILENO, "Standard input", STDIN_LIMIT, &bytes, err) == 0) {
        text = text_decode(arena, buf_text(&bytes), bytes.length, NULL);
        if (!text)
            error_set(err, ERROR_INVALID_INPUT, "Standard input is binary data. Pipe in text.");
        else if (str_blank(text))
            text = fail_null(err, ERROR_INVALID_INPUT,
                             "Standard input is empty. Pipe in the text that this command reads.");
    }
    buf_release(&bytes);
    return text;
}

static const char *say_missing(const struct parser *parser, const struct word *word)
{
    if (word == parser->command->words || !parser->word_count)
        return "missing";
    return arena_printf(parser->arena, "missing, since what you gave was taken as %s",
                        word[-1].label);
}

static int fill_word(struct parser *parser, const struct word *word, const char *text,
                     struct error *err)
{
    bool from_flag = json_object_get(parser->args, word->param) != NULL;
    if (!text && (from_flag || word->flags & WORD_OPTIONAL))
        return 0;
    if (!text || from_flag) {
        error_set(err, ERROR_INVALID_INPUT, "%s is %s.", word->label,
                  text ? "given twice, as a word and as a flag" : say_missing(parser, word));
        return add_usage(parser, err);
    }
    if (word->flags & WORD_STDIN && str_eq(text, "-") && !(text = parse_stdin(parser->arena, err)))
        return -1;
    js_set_str(parser->args, word->param, text);
    return 0;
}

static const char *as_json_list(struct arena *arena, const char *const *words)
{
    json_t *list = js_own(arena, json_array());
    for (; *words; words++)
        js_push(list, js_text(*words));
    return js_dump(arena, list);
}

/* Beside a quoted question, the second file of `-f *.c` is no part of it. */
static int check_strays(const struct parser *parser, const char *const *rest, struct error *err)
{
    bool has_quoted = false;
    for (const char *const *word = rest; *word; word++)
        has_quoted = has_quoted || strpbrk(*word, SPACES);
    for (; has_quoted && !parser->flags_ended && *rest; rest++) {
        const struct flag *flag = parser->word_follows[rest - parser->words];
        if (flag && flag_adds_up(flag) && !strpbrk(*rest, SPACES))
            return fail_with(err, ERROR_INVALID_INPUT,
                             "%s takes one value, so \"%s\" is left over. Repeat the flag for "
                             "each value, or put the whole question in one pair of quotes.",
                             flag->name, *rest);
    }
    return 0;
}

static int fill_words(struct parser *parser, struct error *err)
{
    const struct word *words = parser->command->words;
    const char **typed = parser->words;
    for (size_t i = 0; i < MOST_WORDS && words[i].label; i++) {
        bool takes_all = *typed && words[i].flags & (WORD_REST | WORD_LIST);
        if (words[i].flags & WORD_REST && check_strays(parser, typed, err) < 0)
            return -1;
        const char *text = !takes_all                   ? *typed
                           : words[i].flags & WORD_LIST ? as_json_list(parser->arena, typed)
                                                        : str_join(parser->arena, typed, " ");
        if (fill_word(parser, &words[i], text, err) < 0)
            return -1;
        typed += takes_all ? list_length(typed) : *typed != NULL;
    }
    if (!*typed)
        return 0;
    if (parser->command->may_be_given_keys)
        return refuse_unquoted(parser, err);
    error_set(
        err, ERROR_INVALID_INPUT,
        "\"%s\" is a word too many for `consult %s`.%s If this is a question, put it in quotes.",
        *typed, parser->command->name, subcommands(parser->arena, parser->command));
    return add_usage(parser, err);
}

json_t *parse_arguments(struct arena *arena, const struct request *request, struct error *err)
{
    size_t most = list_length(request->rest) + 1;
    struct parser parser = {
        .arena = arena,
        .command = request->command,
        .flags = flags_of(arena, command_params(request->command)),
        .args = js_own(arena, must(json_object())),
        .words = arena_array(arena, most, sizeof *parser.words),
        .word_follows = arena_array(arena, most, sizeof *parser.word_follows),
        .is_named = request->is_named,
    };
    if (take_flags(&parser, request->rest, err) < 0)
        return NULL;
    bool may_be_mistyped = !parser.is_named && !parser.flags_ended;
    if (may_be_mistyped && mistyped_check(arena, parser.words, err) < 0)
        return NULL;
    return fill_words(&parser, err) < 0 ? NULL : parser.args;
}
