/*
 * The characters of text that is on its way to the user.
 *
 * A style is a mark in the text itself: one of the bytes that UTF-8 never uses, so that no text
 * from outside can hold one. Styles add up until the next PLAIN. Only the console turns them into
 * escape sequences.
 */
#ifndef CLI_GLYPH_H
#define CLI_GLYPH_H

#include <stddef.h>
#include <stdint.h>

#define PLAIN "\xF6"
#define BOLD "\xF7"
#define DIM "\xF8"
#define ITALIC "\xF9"
#define UNDERLINE "\xFA"
#define STRIKE "\xFB"
#define RED "\xFC"
#define GREEN "\xFD"
#define YELLOW "\xFE"
#define CYAN "\xFF"

enum {
    FIRST_MARK = 0xF6
};

enum glyph_kind {
    GLYPH_TEXT,
    GLYPH_MARK,    /* `code` counts from PLAIN, which is 0 */
    GLYPH_UNSAFE,  /* it could drive a terminal or reorder text: shown as U+FFFD */
    GLYPH_DROPPED, /* the same, but common in honest text, as CR is: left out */
};

struct glyph {
    enum glyph_kind kind;
    int32_t code;
    size_t length; /* in bytes, at least 1 */
    size_t width;  /* in columns, as the console will show it */
};

/* What starts at `text`, which must not be at its end. A stray byte is GLYPH_UNSAFE. */
struct glyph glyph_at(const char *text);

#endif
