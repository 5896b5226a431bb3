#include "methods/vote/meaning.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "base/buf.h"
#include "base/str.h"
#include "methods/vote/notation.h"
#include "methods/vote/number.h"

#define SPACE " \t\r\n"
#define DIGITS "0123456789"

enum {
    MOST_OPTIONS = 10,
    MOST_OPTION_BYTES = 500
};

static const char *const markup[][2] = {
    {"**", "**"}, {"*", "*"}, {"``", "``"},   {"`", "`"},
    {"$$", "$$"}, {"$", "$"}, {"\\(", "\\)"}, {"\\[", "\\]"},
};

/* What lies between a pair of marks that enclose the whole text, or NULL. */
static const char *within(struct arena *arena, const char *text, const char *open,
                          const char *close)
{
    if (!str_starts(text, open))
        return NULL;
    text += strlen(open);
    const char *end = strstr(text, close);
    return str_eq(end, close) ? arena_strndup(arena, text, (size_t)(end - text)) : NULL;
}

/* Takes off Markdown, maths delimiters and a closing full stop, in whatever order they come. */
static const char *undress(struct arena *arena, const char *text)
{
    text = str_trim(arena, text);
    size_t length = strlen(text);
    const char *inner = NULL;
    if (length > 1 && text[length - 1] == '.' && text[length - 2] != '.')
        inner = arena_strndup(arena, text, length - 1);
    for (size_t i = 0; i < COUNT(markup) && str_blank(inner); i++)
        inner = within(arena, text, markup[i][0], markup[i][1]);
    return str_blank(inner) ? text : undress(arena, inner);
}

/* Adds one character in lower case, and gives its length. */
static size_t add_lower(struct buf *out, const char *at)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &code);
    if (length < 1) {
        buf_putc(out, *at);
        return 1;
    }
    utf8proc_uint8_t bytes[4];
    buf_add(out, bytes, (size_t)utf8proc_encode_char(utf8proc_tolower(code), bytes));
    return (size_t)length;
}

/* A string in a list or a map is data, so only the style of its quotes is let go. */
static size_t add_string(struct buf *out, const char *quote)
{
    size_t length = 1;
    while (quote[length] && quote[length] != *quote)
        length += quote[length] == '\\' && quote[length + 1] ? 2 : 1;
    if (!quote[length])
        return add_lower(out, quote);
    buf_printf(out, "\"%.*s\"", (int)length - 1, quote + 1);
    return length + 1;
}

/* Whether taking a space out would join two words or two numbers. 2 x is the same as 2x. */
static bool needs_space(char before, char after)
{
    if (isdigit((unsigned char)after))
        return before == '.' || str_is_word_byte(before);
    return str_is_word_byte(after) && str_is_word_byte(before) && !isdigit((unsigned char)before);
}

/* Lower case, with only the spaces that are needed. */
static const char *squeeze(struct arena *arena, const char *text)
{
    struct buf out = {0};
    bool is_data = *text && strchr("[({", *text);
    while (*text) {
        const char *last = out.length ? out.data + out.length - 1 : " ";
        size_t gap = strspn(text, SPACE);
        text += gap;
        if (gap && needs_space(*last, *text))
            buf_putc(&out, ' ');
        if (is_data && (*text == '\'' || *text == '"') && strchr("[({,:", *last))
            text += add_string(&out, text);
        else if (*text)
            text += add_lower(&out, text);
    }
    return buf_finish(&out, arena);
}

static const char *plain(struct arena *arena, const char *answer)
{
    return undress(arena, notation_plain(arena, undress(arena, answer)));
}

static const char *spell(struct arena *arena, const char *text)
{
    const char *quoted = within(arena, text, "\"", "\"");
    if (quoted || (quoted = within(arena, text, "'", "'"))) {
        /* Space just inside the quotes was put there on purpose: ' a' is not 'a'. */
        int lead = (int)strspn(quoted, SPACE);
        const char *core = str_trim(arena, quoted);
        return arena_printf(arena, "%.*s%s%s", lead, quoted, spell(arena, plain(arena, core)),
                            quoted + lead + strlen(core));
    }

    const char *unit, *number = number_spell(arena, text, &unit);
    if (number && !*unit)
        return number;
    /* With another digit in it, what follows is more than a unit: a list, a date or a version. */
    if (!number || strpbrk(unit, DIGITS) || !str_is_word_byte(unit[strspn(unit, " ")]))
        return squeeze(arena, text);
    return arena_printf(arena, "%s%s", number, squeeze(arena, unit));
}

/* The length of "(B)", "B)", "B." or "B:" at `text`, if a space or the end follows. Else 0. */
static size_t label_length(const char *text, char letter)
{
    size_t open = *text == '(';
    if ((text[open] | 0x20) != letter || !text[open + 1] ||
        !strchr(open ? ")" : ").:", text[open + 1]))
        return 0;
    return strchr(SPACE, text[open + 2]) ? open + 2 : 0;
}

static const char *find_label(const char *text, char letter)
{
    for (const char *at = text; *at; at += strspn(at, SPACE)) {
        /* "a: 1" is more likely a variable than an option. */
        size_t length = label_length(at, letter);
        if (length && (*at != letter || at[length - 1] == ')'))
            return at;
        at += strcspn(at, SPACE);
    }
    return NULL;
}

/* Spells the options that a question lists from A onwards, and counts them. */
static size_t read_options(struct arena *arena, const char *question, const char **options)
{
    size_t count = 0;
    for (const char *at = find_label(question, 'a'); at && count < MOST_OPTIONS; count++) {
        const char *words = at + label_length(at, (char)('a' + count));
        at = find_label(words, (char)('b' + count));
        size_t length = MIN(strcspn(words, "\n"), at ? (size_t)(at - words) : SIZE_MAX);
        words = length > MOST_OPTION_BYTES ? "" : arena_strndup(arena, words, length);
        options[count] = spell(arena, plain(arena, words));
    }
    return count > 1 ? count : 0;
}

/* Whether the text is an option's letter, alone or before its words. `listed` may be NULL. */
static bool names_option(struct arena *arena, const char *text, char letter, const char *listed)
{
    if (!strncasecmp(text, "option ", 7) || !strncasecmp(text, "choice ", 7))
        text += 7;
    size_t label = label_length(text, letter);
    if (!label)
        return (*text | 0x20) == letter && !text[1];
    const char *words = plain(arena, text + label);
    if (!*words)
        return true;
    if (listed)
        return str_eq(spell(arena, words), listed);
    /* With no list to check against, E. coli is no option, and nor is "(A) and (C)". */
    return text[label - 1] == ')' && str_is_word_byte(*words) && !strchr(words, ')') &&
           !str_starts(words, "and ") && !str_starts(words, "or ");
}

const char *meaning_of(struct arena *arena, const char *question, const char *answer)
{
    const char *options[MOST_OPTIONS] = {0};
    size_t count = read_options(arena, question, options);
    const char *text = plain(arena, answer);
    for (size_t i = 0; i < MOST_OPTIONS; i++)
        if (names_option(arena, text, (char)('a' + i), i < count ? options[i] : NULL))
            return arena_printf(arena, "%c", (char)('a' + i));

    const char *spelt = spell(arena, text);
    size_t matches = 0, match = 0;
    for (size_t i = 0; i < count; i++) {
        if (*spelt && str_eq(options[i], spelt)) {
            matches++;
            match = i;
        }
    }
    return matches == 1 ? arena_printf(arena, "%c", (char)('a' + match)) : spelt;
}
