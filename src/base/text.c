#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/buf.h"
#include "base/utf8.h"

struct encoding {
    const char *name;
    size_t unit;
    const char *mark;
    size_t mark_length;
};

/* UTF-32LE comes before UTF-16LE, whose mark begins its own. */
enum {
    UTF8,
    UTF32LE,
    UTF32BE,
    UTF16LE,
    UTF16BE,
    WINDOWS_1252
};
static const struct encoding encodings[] = {
    [UTF8] = {"UTF-8", 1, "\xEF\xBB\xBF", 3},       [UTF32LE] = {"UTF-32LE", 4, "\xFF\xFE\0\0", 4},
    [UTF32BE] = {"UTF-32BE", 4, "\0\0\xFE\xFF", 4}, [UTF16LE] = {"UTF-16LE", 2, "\xFF\xFE", 2},
    [UTF16BE] = {"UTF-16BE", 2, "\xFE\xFF", 2},     [WINDOWS_1252] = {"WINDOWS-1252", 1, "", 0},
};

/* Formats whose first page can pass for text. */
static const char *const binary_signatures[] = {
    "%PDF-", "PK\x03\x04", "\x89PNG", "\xFF\xD8\xFF", "GIF87a", "GIF89a", "\x1F\x8B",
};

static bool begins(const char *bytes, size_t length, const char *mark, size_t mark_length)
{
    return mark_length && length >= mark_length && !memcmp(bytes, mark, mark_length);
}

/* A few broken bytes among real UTF-8 are damage, such as a cut log, and not another encoding. */
static bool mostly_utf8(const char *bytes, size_t length)
{
    size_t wide = 0, broken = 0;
    for (size_t at = 0; at < length;) {
        size_t step = utf8_char_length(bytes + at, length - at);
        wide += step > 1;
        broken += step == 0;
        at += MAX(step, 1);
    }
    return broken <= wide;
}

static const struct encoding *guess_unmarked(const char *bytes, size_t length)
{
    for (size_t i = 0; i < COUNT(binary_signatures); i++)
        if (begins(bytes, length, binary_signatures[i], strlen(binary_signatures[i])))
            return NULL;

    size_t zeros[2] = {0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += bytes[i] == '\0';
    if (!zeros[0] && !zeros[1])
        return &encodings[mostly_utf8(bytes, length) ? UTF8 : WINDOWS_1252];

    /* In UTF-16 the zeros of spaces, line ends and Latin letters all fall on one side. */
    size_t many = MAX(zeros[0], zeros[1]), few = MIN(zeros[0], zeros[1]);
    if (length % 2 || many < length / 20 || few > many / 8)
        return NULL;
    return &encodings[zeros[1] > zeros[0] ? UTF16LE : UTF16BE];
}

static bool transcode(struct buf *out, const struct encoding *to, const struct encoding *from,
                      const char *bytes, size_t length)
{
    iconv_t converter = iconv_open(to->name, from->name);
    if ((intptr_t)converter == -1)
        return false;
    char *in = (char *)bytes;
    while (length) {
        char chunk[4096], *end = chunk;
        size_t room = sizeof chunk;
        bool stuck = iconv(converter, &in, &length, &end, &room) == (size_t)-1 && errno != E2BIG;
        buf_add(out, chunk, (size_t)(end - chunk));
        if (stuck) {
            size_t skipped = MIN(from->unit, length);
            buf_puts(out, UTF8_REPLACEMENT);
            in += skipped;
            length -= skipped;
        }
    }
    iconv_close(converter);
    return true;
}

static bool convert(struct buf *out, const struct encoding *from, const char *bytes, size_t length)
{
    if (from == &encodings[UTF8]) {
        utf8_repair(out, bytes, length);
        return !memchr(bytes, '\0', length);
    }
    return transcode(out, &encodings[UTF8], from, bytes, length) &&
           !memchr(buf_text(out), '\0', out->length);
}

/* Logs hold tabs, form feeds, backspaces and colour escapes. Text holds few other controls. */
static bool full_of_controls(const struct buf *text)
{
    size_t controls = 0;
    for (size_t i = 0; i < text->length; i++)
        controls +=
            (unsigned char)text->data[i] < ' ' && !strchr("\t\n\r\f\v\b\a\x1B", text->data[i]);
    return controls > 2 && controls > text->length / 50;
}

static void unify_line_ends(struct buf *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->length; i++) {
        if (text->data[i] != '\r')
            text->data[kept++] = text->data[i];
        else if (text->data[i + 1] != '\n')
            text->data[kept++] = '\n';
    }
    buf_truncate(text, kept);
}

static const struct encoding *detect(const char *bytes, size_t length, size_t *mark_length)
{
    for (size_t i = 0; i < COUNT(encodings); i++) {
        *mark_length = encodings[i].mark_length;
        if (begins(bytes, length, encodings[i].mark, *mark_length))
            return &encodings[i];
    }
    *mark_length = 0;
    return guess_unmarked(bytes, length);
}

char *text_decode(struct arena *arena, const char *bytes, size_t length, const char **encoding)
{
    size_t mark;
    const struct encoding *found = detect(bytes, length, &mark);

    struct buf text = {0};
    if (!found || !convert(&text, found, bytes + mark, length - mark) || full_of_controls(&text)) {
        buf_release(&text);
        return NULL;
    }
    unify_line_ends(&text);
    if (encoding)
        *encoding = found->name;
    return buf_finish(&text, arena);
}

char *text_decode_exact(struct arena *arena, const char *bytes, size_t length,
                        struct text_form *form)
{
    size_t mark;
    const struct encoding *found = detect(bytes, length, &mark);
    if (!found)
        return NULL;
    *form = (struct text_form){.encoding = (int)(found - encodings), .has_mark = mark > 0};

    struct buf text = {0}, again = {0};
    if (found->unit == 1)
        buf_add(&text, bytes + mark, length - mark);
    else
        convert(&text, found, bytes + mark, length - mark);
    text_encode(&again, buf_text(&text), form);
    bool exact = again.length == length && !memcmp(buf_text(&again), bytes, length);
    buf_release(&again);
    char *decoded = buf_finish(&text, arena);
    return exact ? decoded : NULL;
}

void text_encode(struct buf *out, const char *text, const struct text_form *form)
{
    const struct encoding *to = &encodings[form->encoding];
    if (form->has_mark)
        buf_add(out, to->mark, to->mark_length);
    if (to->unit == 1)
        buf_puts(out, text);
    else
        transcode(out, to, &encodings[UTF8], text, strlen(text));
}
