#include "methods/vote/notation.h"

#include <string.h>

#include "base/buf.h"
#include "base/str.h"

static const char *const signs[][2] = {
    {"^\\circ", "°"}, {"^{\\circ}", "°"}, {"\\left", ""},   {"\\right", ""}, {"\\times", "*"},
    {"\\cdot", "*"},  {"\\pi", "π"},      {"\\infty", "∞"}, {"\\%", "%"},    {"\\$", "$"},
    {"\\{", "{"},     {"\\}", "}"},       {"\\!", ""},      {"\\,", " "},    {"\\ ", " "},
    {"{,}", ","},     {"−", "-"},         {"×", "*"},       {"·", "*"},      {"½", " 1/2 "},
    {"¼", " 1/4 "},   {"¾", " 3/4 "},     {"\u00a0", " "},  {"‘", "'"},      {"’", "'"},
    {"“", "\""},      {"”", "\""},
};

static const char *const fractions[] = {"\\frac", "\\dfrac", "\\tfrac", NULL};
static const char *const dressings[] = {"\\boxed", "\\text", "\\textbf", "\\mathrm", NULL};

const char *notation_closing(const char *open)
{
    size_t depth = 0;
    for (const char *at = open; *open == '{' && *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '{')
            depth++;
        else if (*at == '}' && !--depth)
            return at;
    }
    return NULL;
}

static bool is_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/* Reads a {group} at `*at` and moves past it. NULL if there is none. */
static const char *take_group(struct arena *arena, const char **at)
{
    const char *open = *at, *close = notation_closing(open);
    if (!close)
        return NULL;
    *at = close + 1;
    return notation_plain(arena, arena_strndup(arena, open + 1, (size_t)(close - open) - 1));
}

/* Brackets stand in for braces, except round a lone number or letter. */
static const char *as_operand(struct arena *arena, const char *group)
{
    group = str_trim(arena, group);
    const char *bare = group + (*group == '-');
    bool is_lone = !bare[strspn(bare, "0123456789.")] || !bare[1] || str_eq(bare, "π");
    return is_lone ? group : arena_printf(arena, "(%s)", group);
}

/* The spaces keep 1\frac{1}{2} from becoming 11/2. */
static const char *take_command(struct arena *arena, const char **at)
{
    const char *next = *at + 1;
    while (**at == '\\' && is_letter(*next))
        next++;
    const char *name = arena_strndup(arena, *at, (size_t)(next - *at));
    bool is_fraction = str_index(fractions, name) >= 0, is_root = str_eq(name, "\\sqrt");
    if (!is_fraction && !is_root && *name != '^' && str_index(dressings, name) < 0)
        return NULL;
    const char *first = take_group(arena, &next);
    const char *second = first && is_fraction ? take_group(arena, &next) : "";
    if (!first || !second)
        return NULL;
    *at = next;
    if (is_fraction)
        return arena_printf(arena, " %s/%s ", as_operand(arena, first), as_operand(arena, second));
    if (is_root)
        return arena_printf(arena, "sqrt(%s)", first);
    return *name == '^' ? arena_printf(arena, "^%s ", as_operand(arena, first)) : first;
}

static const char *take_sign(const char **at)
{
    for (size_t i = 0; i < COUNT(signs); i++) {
        if (**at != *signs[i][0] || !str_starts(*at, signs[i][0]))
            continue;
        const char *end = *at + strlen(signs[i][0]);
        if (is_letter(end[-1]) && is_letter(*end))
            continue; /* \leftarrow is not \left */
        *at = end;
        return signs[i][1];
    }
    return NULL;
}

const char *notation_plain(struct arena *arena, const char *text)
{
    struct buf plain = {0};
    while (*text) {
        const char *piece = take_sign(&text);
        if (!piece && (*text == '\\' || *text == '^'))
            piece = take_command(arena, &text);
        if (piece)
            buf_puts(&plain, piece);
        else
            buf_putc(&plain, *text++);
    }
    return buf_finish(&plain, arena);
}
