#include "knowledge/chunk_size.h"

#include <string.h>

#include "base/macros.h"
#include "base/utf8.h"

/* White space is no token, but a chunk of nothing else must end somewhere. */
#define SPACE_COST 4

static bool is_upper(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static bool is_letter(char byte)
{
    return is_upper(byte) || (byte >= 'a' && byte <= 'z');
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

bool size_is_dense(const char *start, const char *end)
{
    static const char *const common[] = {" the ", " and ", " of ", " to ", " with ", " that "};
    size_t found = 0;
    for (const char *at = start; end - at > 6; at++)
        for (size_t i = 0; *at == ' ' && i < COUNT(common); i++)
            found += at[1] == common[i][1] && !strncmp(at, common[i], strlen(common[i]));
    return found * 100 < (size_t)(end - start);
}

/* `place` counts the letters and digits of this word that came before. */
static size_t word_cost(const char *at, size_t place, bool dense)
{
    if (!place || is_digit(*at) != is_digit(at[-1]))
        return TOKEN_COST;
    if (is_digit(*at) || place > 20)
        return 65;
    if (is_upper(*at))
        return is_upper(at[-1]) ? 45 : TOKEN_COST;
    if (dense)
        return place < 3 ? 15 : 38;
    return place < 6 ? 0 : 22;
}

/* Hangul is taken apart into its letters, and other scripts are a token a character. */
static size_t symbol_cost(char first)
{
    if (strchr(" \t\n\f", first))
        return SPACE_COST;
    bool hangul = (unsigned char)first >= 0xEA && (unsigned char)first <= 0xED;
    return hangul ? 3 * TOKEN_COST : TOKEN_COST;
}

struct size size_measure(const char *start, const char *end, size_t limit, bool dense)
{
    struct size size = {start, 0};
    for (size_t place = 0; size.end < end;) {
        const char *at = size.end;
        bool in_word = is_letter(*at) || is_digit(*at);
        size_t cost = in_word ? word_cost(at, place, dense) : symbol_cost(*at);
        if (size.cost + cost > limit)
            break;
        size_t length = in_word ? 1 : utf8_char_length(at, (size_t)(end - at));
        size = (struct size){at + MAX(length, 1), size.cost + cost};
        place = in_word ? place + 1 : 0;
    }
    return size;
}
