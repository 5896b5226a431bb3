#include "cli/mistyped.h"

#include <ctype.h>
#include <string.h>

#include "base/list.h"
#include "base/str.h"
#include "cli/parse.h"
#include "context/screen.h"

#define IN_QUOTES "If this is a question, put it in quotes."

enum {
    SHORTEST_LIKELY_KEY = 20,
    LONGEST_GUESS = 4 /* in words, as in `config set tier quick` */
};

/* What other programs call these commands. */
static const struct {
    const char *word, *command;
} guesses[] = {
    {"auth", "keys set"}, {"config", "settings"}, {"configure", "settings"}, {"history", "runs"},
    {"init", "install"},  {"login", "keys set"},  {"mcp", "serve"},          {"set", "settings"},
    {"setup", "install"}, {"status", "doctor"},   {"version", "--version"},
};

/* Chinese, Japanese and Thai put no spaces in a whole question; their characters have 3 bytes. */
static bool is_bare_word(const char *typed)
{
    for (const char *at = typed; *at; at++)
        if (strchr(" \t\n", *at) || (unsigned char)*at >= 0xE0)
            return false;
    return *typed && !str_eq(typed, "-");
}

/* A word of a known shape, or a long one with digits that comes after talk of keys. */
static bool holds_key(struct arena *arena, const char *const *words)
{
    static const char *const talk[] = {"key", "token", "login", "auth", NULL};
    bool is_expected = false;
    for (; *words; words++) {
        const char *word = *words;
        if (!is_bare_word(word))
            continue;
        if (screen_text(arena, word, js_own(arena, json_array())) != word)
            return true;
        if ((is_expected || strstr(word, "KEY=")) && strlen(word) >= SHORTEST_LIKELY_KEY &&
            strpbrk(word, "0123456789"))
            return true;
        is_expected = is_expected || str_mentions_any(word, talk);
    }
    return false;
}

/* Fingers seldom miss the first letter, and that keeps "define" apart from `refine`. */
static bool is_slip(const char *typed, const char *name)
{
    return tolower((unsigned char)*typed) == *name && str_is_typo(typed, name);
}

static bool has_room_for(const struct command *command, size_t count)
{
    size_t room = 0;
    for (; room < MOST_WORDS && command->words[room].label; room++)
        if (command->words[room].flags & (WORD_REST | WORD_LIST))
            return true;
    return count <= room;
}

/*
 * Whatever follows `key`, it may be one, and `model list` is too short for a question. Of two
 * commands that fit, the longer name is meant.
 */
static const struct command *command_meant(struct arena *arena, const char *const *words)
{
    const struct command *meant = NULL;
    size_t count = list_length(words);
    for (const struct command *const *row = commands + 1, *command; (command = *row); row++) {
        const char **name = str_split(arena, command->name, ' ');
        if (!is_slip(words[0], name[0]) || (name[1] && !(words[1] && is_slip(words[1], name[1]))))
            continue;
        bool fits = command->may_be_given_keys || (count == 2 && is_bare_word(words[1])) ||
                    has_room_for(command, count - list_length(name));
        if (fits && (!meant || name[1]))
            meant = command;
    }
    return meant;
}

/* A few unquoted words in another program's manner: `config list`, or `list models`. */
static const char *command_guessed(const char *const *words)
{
    size_t count = list_length(words);
    for (size_t i = 0; i < count; i++)
        if (!is_bare_word(words[i]) || strchr(words[i], '?'))
            return NULL;
    for (size_t i = 0; count <= LONGEST_GUESS && i < COUNT(guesses); i++)
        if (str_eq(words[0], guesses[i].word))
            return guesses[i].command;
    for (const struct command *const *row = commands + 1; count == 2 && *row; row++)
        if (str_eq(words[1], (*row)->name))
            return (*row)->name;
    return NULL;
}

/* Fails with the name of the command that was meant, or else guessed, if there is one. */
static int refuse_command(struct arena *arena, const struct command *meant,
                          const char *const *words, struct error *err)
{
    const char *name = meant ? meant->name : command_guessed(words);
    if (!name)
        return 0;
    bool may_hold_key = (meant && meant->may_be_given_keys) || holds_key(arena, words);
    return fail_with(err, ERROR_INVALID_INPUT, "Did you mean `consult %s`? " IN_QUOTES "%s", name,
                     may_hold_key ? " " PARSE_NO_KEYS : "");
}

int mistyped_check_start(struct arena *arena, const char *const *words, struct error *err)
{
    return words[0] ? refuse_command(arena, command_meant(arena, words), words, err) : 0;
}

int mistyped_check(struct arena *arena, const char *const *words, struct error *err)
{
    const struct command *meant = words[0] && words[1] ? command_meant(arena, words) : NULL;
    if (refuse_command(arena, meant, words, err) < 0)
        return -1;
    if (holds_key(arena, words))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "That is no command, and one of its words looks like a key. " IN_QUOTES
                         " " PARSE_NO_KEYS " `consult keys set PROVIDER` asks for the key.");
    if (words[0] && !words[1] && is_bare_word(words[0]))
        return command_find(arena, words[0], err) ? 0 : -1;
    return 0;
}
