/* Reading TOML 1.1, with the place of everything in the text, which editing in place needs. */
#ifndef BASE_TOML_H
#define BASE_TOML_H

#include "base/json.h"

#define TOML_BARE_KEY "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

/* A [header], or a key with its value. */
struct toml_item {
    json_t *path;       /* its keys from the top, with a null for each step into an array */
    size_t table_depth; /* how many of them its table supplies */
    bool is_header;
    bool is_inline;          /* it is within braces */
    size_t start, end;       /* with its indentation, comment and line end, unless it is inline */
    size_t value, value_end; /* both 0 for a header */
    struct toml_item *previous;
};

struct toml {
    json_t *root;           /* dates, times, inf, nan and integers past 64 bits are strings */
    struct toml_item *last; /* they are in the order in which they end */
};

/* The arena owns the result. An error's message is a clause: "line 3: ...". */
struct toml *toml_parse(struct arena *arena, const char *text, struct error *err);

#endif
