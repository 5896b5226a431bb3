#include "knowledge/terms.h"

#include <stdbool.h>
#include <utf8proc.h>

#include "base/alloc.h"
#include "base/buf.h"

/* Longer runs of letters are data, and their start is enough to find them by. */
#define LONGEST_WORD 96

/* The characters of a text, and where its terms go. */
struct reader {
    int32_t *codes; /* ends in 0 */
    struct buf term;
    void (*visit)(void *data, const char *term, enum term_role);
    void *data;
};

static bool within(int32_t code, int32_t first, int32_t last)
{
    return code >= first && code <= last;
}

static bool is_upper(int32_t code)
{
    return utf8proc_category(code) == UTF8PROC_CATEGORY_LU;
}

static bool is_lower(int32_t code)
{
    return utf8proc_category(code) == UTF8PROC_CATEGORY_LL;
}

/* Letters, marks and numbers. */
static bool is_letter(int32_t code)
{
    return within((int32_t)utf8proc_category(code), UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_NO);
}

/* Thai and Lao, kana, Han and Hangul, whose words are not set apart or have endings attached. */
static bool is_unspaced(int32_t code)
{
    return (within(code, 0x0E00, 0x0EFF) || within(code, 0x3005, 0x9FFF) ||
            within(code, 0xAC00, 0xD7AF) || within(code, 0xF900, 0xFAFF) ||
            within(code, 0x20000, 0x323AF)) &&
           is_letter(code);
}

static bool is_in_word(int32_t code)
{
    return code == '_' || (is_letter(code) && !is_unspaced(code));
}

/* Hiragana, and the commonest Chinese particles, pronouns and question words. */
static bool is_particle(int32_t code)
{
    static const uint_least32_t chinese[] =
        U"的了是在和与與或也都就吗嗎呢吧我你他她它们們这這那哪什么麼怎如何个個有不请請为為里裡";
    for (size_t i = 0; chinese[i]; i++)
        if (code == (int32_t)chinese[i])
            return true;
    return within(code, 0x3040, 0x309F);
}

/* The accents of Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic. */
static bool is_accent(int32_t code)
{
    return within(code, 0x0300, 0x036F) || within(code, 0x05B0, 0x05BD) ||
           within(code, 0x064B, 0x0652);
}

/* Letters that people type as plain ones, though Unicode does not take them apart. */
static const char *plain_spelling(int32_t code)
{
    static const struct {
        int32_t code;
        const char *plain;
    } letters[] = {{U'ß', "ss"}, {U'æ', "ae"}, {U'œ', "oe"}, {U'ø', "o"},
                   {U'ł', "l"},  {U'đ', "d"},  {U'ı', "i"},  {U'ς', "σ"}};
    for (size_t i = 0; i < COUNT(letters); i++)
        if (letters[i].code == code)
            return letters[i].plain;
    return NULL;
}

static void add_lower(struct buf *out, int32_t code)
{
    code = utf8proc_tolower(code);
    const char *plain = code < 0x80 ? NULL : plain_spelling(code);
    utf8proc_uint8_t bytes[4];
    if (plain)
        buf_puts(out, plain);
    else
        buf_add(out, bytes, (size_t)utf8proc_encode_char(code, bytes));
}

/* The characters without accents, ligatures or wide forms, and then 0. Release with free(). */
static int32_t *decode(const char *text)
{
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text;
    utf8proc_option_t options =
        UTF8PROC_NULLTERM | UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_IGNORE;
    utf8proc_ssize_t room = (utf8proc_ssize_t)strlen(text);
    int32_t *codes = xalloc(((size_t)room + 1) * sizeof *codes);
    utf8proc_ssize_t count = utf8proc_decompose(bytes, 0, codes, room, options);
    if (count > room) {
        codes = xrealloc(codes, ((size_t)count + 1) * sizeof *codes);
        count = utf8proc_decompose(bytes, 0, codes, count, options);
    }
    utf8proc_ssize_t kept = 0;
    for (utf8proc_ssize_t i = 0; i < count; i++)
        if (!is_accent(codes[i]))
            codes[kept++] = codes[i];
    kept = utf8proc_normalize_utf32(codes, kept, UTF8PROC_COMPOSE);
    codes[MAX(kept, 0)] = 0;
    return codes;
}

static void emit(struct reader *reader, const int32_t *start, const int32_t *end,
                 enum term_role role)
{
    buf_truncate(&reader->term, 0);
    for (; start < end && reader->term.length < LONGEST_WORD; start++)
        if (*start != '_')
            add_lower(&reader->term, *start);
    if (reader->term.length > 0)
        reader->visit(reader->data, reader->term.data, role);
}

/* As in parse_|config, parse|Config, HTTP|Server and utf8|Decode, but not within URLs. */
static bool starts_part(const int32_t *at)
{
    if (at[-1] == '_')
        return true;
    if (!is_upper(at[0]))
        return false;
    return is_lower(at[-1]) || (is_lower(at[1]) && (at[1] != 's' || is_lower(at[2])));
}

static const int32_t *read_word(struct reader *reader, const int32_t *start)
{
    const int32_t *part = start;
    const int32_t *end = start + 1;
    while (*part == '_' && is_in_word(*end))
        part = start = end++;
    for (; is_in_word(*end); end++)
        if (*end != '_' && starts_part(end)) {
            if (end - part > 1)
                emit(reader, part, end, TERM_WORD);
            part = end;
        }
    if (part > start && end - part > 1)
        emit(reader, part, end, TERM_WORD);
    emit(reader, start, end, TERM_WORD);
    return end;
}

static bool has_meaning(int32_t code)
{
    return is_unspaced(code) && !is_particle(code);
}

/* A character is taken for a word when it stands alone or between particles. */
static const int32_t *read_unspaced(struct reader *reader, const int32_t *at)
{
    for (bool before = false; is_unspaced(*at); at++) {
        bool here = has_meaning(at[0]);
        bool after = has_meaning(at[1]);
        enum term_role alone = before || after ? TERM_FRAGMENT : TERM_WORD;
        emit(reader, at, at + 1, here ? alone : TERM_PARTICLE);
        if (is_unspaced(at[1]))
            emit(reader, at, at + 2, here && after ? TERM_WORD : TERM_FRAGMENT);
        before = here;
    }
    return at;
}

void terms_each(const char *text, void (*visit)(void *data, const char *term, enum term_role),
                void *data)
{
    if (!text)
        return;
    struct reader reader = {.codes = decode(text), .visit = visit, .data = data};
    for (const int32_t *at = reader.codes; *at;)
        if (is_unspaced(*at))
            at = read_unspaced(&reader, at);
        else if (is_in_word(*at))
            at = read_word(&reader, at);
        else
            at++;
    free(reader.codes);
    buf_release(&reader.term);
}

char *terms_fold(struct arena *arena, const char *text)
{
    struct buf folded = {0};
    int32_t *codes = decode(text);
    for (const int32_t *at = codes; *at; at++)
        add_lower(&folded, *at);
    free(codes);
    return buf_finish(&folded, arena);
}
