/* Markdown made readable at a terminal. */
#ifndef CLI_MARKDOWN_H
#define CLI_MARKDOWN_H

#include <stdbool.h>

#include "base/arena.h"

/*
 * Lines of at most `width` columns, with style marks, for a console. Lines of code are left whole
 * so that they can be copied. Without colour, what only a style would show keeps its punctuation.
 */
const char *markdown_render(struct arena *arena, const char *markdown, size_t width,
                            bool has_colour);

#endif
