#include "cli/glyph.h"

#include <stdbool.h>
#include <utf8proc.h>

static bool is_dropped(int32_t code)
{
    bool direction_hint = code == 0x061C || code == 0x200E || code == 0x200F;
    return code == '\r' || direction_hint;
}

static bool is_unsafe(int32_t code)
{
    bool control = (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
    bool separator = code == 0x2028 || code == 0x2029;
    bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return control || separator || reorders;
}

struct glyph glyph_at(const char *text)
{
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text;
    if (*bytes >= FIRST_MARK)
        return (struct glyph){GLYPH_MARK, *bytes - FIRST_MARK, 1, 0};

    utf8proc_int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate(bytes, -1, &code);
    if (length < 1)
        return (struct glyph){GLYPH_UNSAFE, 0xFFFD, 1, 1};
    if (is_dropped(code))
        return (struct glyph){GLYPH_DROPPED, code, (size_t)length, 0};
    if (is_unsafe(code))
        return (struct glyph){GLYPH_UNSAFE, code, (size_t)length, 1};
    /* Where width matters, the layout turns a tab or a line break into one space. */
    size_t width = code < 0x80 ? 1 : (size_t)utf8proc_charwidth(code);
    return (struct glyph){GLYPH_TEXT, code, (size_t)length, width};
}
