#include "base/utf8.h"

#include <string.h>

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

size_t utf8_char_length(const char *bytes, size_t available)
{
    unsigned char lead = (unsigned char)bytes[0];
    if (lead < 0x80)
        return lead ? 1 : 0;
    if (lead < 0xC2 || lead > 0xF4)
        return 0;
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (length > available)
        return 0;
    for (size_t i = 1; i < length; i++)
        if (!is_continuation(bytes[i]))
            return 0;

    unsigned char second = (unsigned char)bytes[1];
    bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
    bool surrogate = lead == 0xED && second > 0x9F;
    bool past_unicode = lead == 0xF4 && second > 0x8F;
    return overlong || surrogate || past_unicode ? 0 : length;
}

static size_t valid_prefix(const char *bytes, size_t length)
{
    size_t at = 0;
    while (at < length) {
        size_t step = utf8_char_length(bytes + at, length - at);
        if (!step)
            break;
        at += step;
    }
    return at;
}

bool utf8_is_valid(const char *bytes, size_t length)
{
    return valid_prefix(bytes, length) == length;
}

void utf8_repair(struct buf *out, const char *bytes, size_t length)
{
    for (;;) {
        size_t valid = valid_prefix(bytes, length);
        buf_add(out, bytes, valid);
        if (valid == length)
            return;
        buf_puts(out, UTF8_REPLACEMENT);
        bytes += valid + 1;
        length -= valid + 1;
    }
}

char *utf8_repaired(struct arena *arena, const char *text)
{
    struct buf repaired = {0};
    utf8_repair(&repaired, text, strlen(text));
    return buf_finish(&repaired, arena);
}

size_t utf8_floor(const char *text, size_t offset)
{
    while (offset > 0 && is_continuation(text[offset]))
        offset--;
    return offset;
}

size_t utf8_count(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += !is_continuation(*text);
    return count;
}
