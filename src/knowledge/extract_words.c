#include "knowledge/extract_words.h"

#include <stdbool.h>
#include <utf8proc.h>

#include "base/buf.h"

#define SOFT_HYPHEN 0xAD
#define HYPHEN 0x2010
#define FIRST_LIGATURE 0xFB00

static const char *const ligatures[] = {"ff", "fi", "fl", "ffi", "ffl", "st", "st"};

/* The length of the character, which is put in `code`. */
static size_t read_char(const char *text, utf8proc_int32_t *code)
{
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, code);
    return length > 0 ? (size_t)length : 1;
}

static bool is_lower(utf8proc_int32_t code)
{
    return utf8proc_category(code) == UTF8PROC_CATEGORY_LL;
}

static bool continues_on_next_line(const char *rest)
{
    utf8proc_int32_t code = 0;
    if (*rest == '\n')
        read_char(rest + 1, &code);
    return is_lower(code);
}

const char *extract_whole_words(struct arena *arena, const char *text)
{
    struct buf mended = {0};
    for (utf8proc_int32_t code, previous = 0; *text; previous = code) {
        const char *start = text;
        text += read_char(text, &code);
        bool breaks_word =
            (code == '-' || code == HYPHEN) && is_lower(previous) && continues_on_next_line(text);
        if (code == SOFT_HYPHEN || breaks_word)
            text += *text == '\n';
        else if (code >= FIRST_LIGATURE && code < FIRST_LIGATURE + (int)COUNT(ligatures))
            buf_puts(&mended, ligatures[code - FIRST_LIGATURE]);
        else
            buf_add(&mended, start, (size_t)(text - start));
    }
    return buf_finish(&mended, arena);
}
