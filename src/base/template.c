#include "base/template.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "base/embed.h"
#include "base/str.h"

static const char *look_up(const char *key, va_list pairs)
{
    for (const char *name; (name = va_arg(pairs, const char *));) {
        const char *value = va_arg(pairs, const char *);
        if (!strcmp(name, key))
            return value ? value : "";
    }
    abort();
}

const char *template_fill(struct arena *arena, const char *name, ...)
{
    const char *text = must((void *)embed_text(arena_printf(arena, "prompts/%s.md", name)));
    struct buf out = {0};
    for (const char *open; (open = strstr(text, "{{"));) {
        const char *close = must(strstr(open, "}}"));
        buf_add(&out, text, (size_t)(open - text));
        va_list pairs;
        va_start(pairs, name);
        buf_puts(&out, look_up(arena_strndup(arena, open + 2, (size_t)(close - open) - 2), pairs));
        va_end(pairs);
        text = close + 2;
    }
    buf_puts(&out, text);
    return str_trim(arena, buf_finish(&out, arena));
}
