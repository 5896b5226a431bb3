#include "context/image.h"

#include <stdbool.h>
#include <string.h>

#include "base/macros.h"

enum {
    PATCH_PIXELS = 27,   /* the side of a token; the finest in common use is 28 */
    LEAST_TOKENS = 1200, /* Gemini charges about this whatever the size */
    MOST_TOKENS = 16384, /* a larger image is scaled down */
};

struct bytes {
    const unsigned char *data;
    size_t length;
};

static bool has(struct bytes in, size_t at, const char *mark, size_t length)
{
    return at + length <= in.length && !memcmp(in.data + at, mark, length);
}

/* Both give 0 for a number that runs past the end. */
static int64_t big_endian(struct bytes in, size_t at, size_t count)
{
    int64_t number = 0;
    for (size_t i = 0; at + count <= in.length && i < count; i++)
        number = number << 8 | in.data[at + i];
    return number;
}

static int64_t little_endian(struct bytes in, size_t at, size_t count)
{
    int64_t number = 0;
    for (size_t i = count; at + count <= in.length && i > 0; i--)
        number = number << 8 | in.data[at + i - 1];
    return number;
}

static void measure_png(struct bytes in, struct image_header *header)
{
    if (!has(in, 4, "\r\n\x1A\n\0\0\0\rIHDR", 12))
        return;
    header->width = big_endian(in, 16, 4);
    header->height = big_endian(in, 20, 4);
}

static void measure_gif(struct bytes in, struct image_header *header)
{
    header->width = little_endian(in, 6, 2);
    header->height = little_endian(in, 8, 2);
}

static bool starts_frame(int marker)
{
    return marker >= 0xC0 && marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
}

/* The size is in the frame's segment. Those before it are stepped over: one may hold a thumbnail.
 */
static void measure_jpeg(struct bytes in, struct image_header *header)
{
    for (size_t at = 2; at + 1 < in.length && in.data[at] == 0xFF;) {
        int marker = in.data[at + 1];
        if (starts_frame(marker)) {
            header->height = big_endian(in, at + 5, 2);
            header->width = big_endian(in, at + 7, 2);
            return;
        }
        at += marker == 0xFF ? 1 : 2 + (size_t)big_endian(in, at + 2, 2);
    }
}

/* Lossy, lossless and extended files each keep the size in their own way. */
static void measure_webp(struct bytes in, struct image_header *header)
{
    if (has(in, 12, "VP8 ", 4) && has(in, 23, "\x9D\x01\x2A", 3)) {
        header->width = little_endian(in, 26, 2) & 0x3FFF;
        header->height = little_endian(in, 28, 2) & 0x3FFF;
    } else if (has(in, 12, "VP8L", 4) && in.length >= 25 && in.data[20] == 0x2F) {
        header->width = (little_endian(in, 21, 4) & 0x3FFF) + 1;
        header->height = (little_endian(in, 21, 4) >> 14 & 0x3FFF) + 1;
    } else if (has(in, 12, "VP8X", 4) && in.length >= 30) {
        header->width = little_endian(in, 24, 3) + 1;
        header->height = little_endian(in, 27, 3) + 1;
    }
}

#define MARK(at, text) (at), (text), sizeof(text) - 1

static const struct format {
    const char *name;
    size_t at;
    const char *mark;
    size_t length;
    const char *media_type;
    void (*measure)(struct bytes in, struct image_header *header);
} formats[] = {
    {"PNG", MARK(0, "\x89PNG"), "image/png", measure_png},
    {"JPEG", MARK(0, "\xFF\xD8\xFF"), "image/jpeg", measure_jpeg},
    {"GIF", MARK(0, "GIF87a"), "image/gif", measure_gif},
    {"GIF", MARK(0, "GIF89a"), "image/gif", measure_gif},
    {"WebP", MARK(8, "WEBP"), "image/webp", measure_webp},
    {"AVIF", MARK(4, "ftypavi"), NULL, NULL},
    {"HEIC", MARK(4, "ftyphei"), NULL, NULL},
    {"HEIF", MARK(4, "ftypmif1"), NULL, NULL},
    {"TIFF", MARK(0, "II*\0"), NULL, NULL},
    {"TIFF", MARK(0, "MM\0*"), NULL, NULL},
    {"JPEG 2000", MARK(4, "jP  \r\n"), NULL, NULL},
    {"JPEG XL", MARK(4, "JXL \r\n"), NULL, NULL},
    {"JPEG XL", MARK(0, "\xFF\x0A"), NULL, NULL},
    {"Photoshop", MARK(0, "8BPS"), NULL, NULL},
    {"ICO", MARK(0, "\0\0\1\0"), NULL, NULL},
    {"BMP", MARK(0, "BM"), NULL, NULL},
};

struct image_header image_identify(const void *bytes, size_t length)
{
    struct bytes in = {bytes, length};
    for (const struct format *format = formats; format < formats + COUNT(formats); format++) {
        if (!has(in, format->at, format->mark, format->length))
            continue;
        struct image_header header = {.format = format->name, .media_type = format->media_type};
        if (format->measure)
            format->measure(in, &header);
        if (!header.width || !header.height)
            header.width = header.height = 0;
        return header;
    }
    return (struct image_header){0};
}

int64_t image_tokens(int64_t width, int64_t height)
{
    int64_t patches = (width / PATCH_PIXELS + 1) * (height / PATCH_PIXELS + 1);
    return MIN(MAX(patches, LEAST_TOKENS), MOST_TOKENS);
}
