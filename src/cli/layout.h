/* Fitting text, with its style marks, into columns. A width is a count of terminal columns. */
#ifndef CLI_LAYOUT_H
#define CLI_LAYOUT_H

#include "base/arena.h"
#include "base/buf.h"
#include "cli/glyph.h"

/* The width of a pipe: no line reaches it. */
#define WIDTH_UNLIMITED (SIZE_MAX / 4)

/* Longer lines of prose are hard to read, however wide the window. */
#define WIDTH_OF_PROSE ((size_t)100)

size_t layout_width(const char *text);

/* The least width at which layout_wrap() breaks no word. */
size_t layout_widest_word(const char *text);

void layout_repeat(struct buf *out, const char *text, size_t count);

/* Ends the line in `out`, without the spaces that trail it. */
void layout_end_line(struct buf *out);

/* Adds spaces to fill `width`. `align` is where the text goes: 'l', 'c' or 'r'. */
void layout_pad(struct buf *out, const char *text, size_t width, char align);

/* The text on one line, with an ellipsis where it was cut. */
const char *layout_cut(struct arena *arena, const char *text, size_t width);

/*
 * At least one line, as a NULL-ended list. Lines break at line breaks, at spaces and around wide
 * characters; a word is broken only if no line could hold it. Each line sets and ends its styles.
 */
const char **layout_wrap(struct arena *arena, const char *text, size_t width);

/* Adds wrapped lines: the first after `first`, and the others after `rest`. */
void layout_hang(struct buf *out, const char *first, const char *rest, const char *text,
                 size_t width);

#endif
