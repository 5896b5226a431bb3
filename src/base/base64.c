#include "base/base64.h"

#include <stdint.h>
#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

char *base64_encode(struct arena *arena, const void *bytes, size_t length)
{
    const unsigned char *in = bytes;
    char *text = arena_alloc(arena, (length + 2) / 3 * 4 + 1), *out = text;
    for (size_t i = 0; i < length; i += 3, out += 4) {
        size_t count = MIN(length - i, 3);
        uint32_t group = 0;
        for (size_t j = 0; j < count; j++)
            group |= (uint32_t)in[i + j] << (16 - 8 * j);
        memset(out, '=', 4);
        for (size_t j = 0; j <= count; j++)
            out[j] = digits[group >> (18 - 6 * j) & 63];
    }
    return text;
}

char *base64_decode(struct arena *arena, const char *text, size_t *length)
{
    size_t count = strspn(text, digits);
    char *bytes = arena_alloc(arena, count / 4 * 3 + 3);
    uint32_t group = 0;
    *length = 0;
    for (size_t i = 0, bits = 0; i < count; i++) {
        group = group << 6 | (uint32_t)(strchr(digits, text[i]) - digits);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes[(*length)++] = (char)(group >> bits & 0xFF);
        }
    }
    return bytes;
}
