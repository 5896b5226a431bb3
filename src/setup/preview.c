#include "setup/preview.h"

#include <string.h>

#include "setup/entry.h"

/* The entries of `servers` that `other` lacks or has differently, as a file of their own. */
static const char *render(struct arena *arena, const struct host *host, const json_t *servers,
                          const json_t *other)
{
    const char *text = "", *name;
    json_t *entry;
    json_object_foreach ((json_t *)servers, name, entry) {
        struct error ignored;
        const char *longer = json_equal(entry, json_object_get(other, name))
                                 ? NULL
                                 : edit_set(arena, host->format, text, KEYS(host->key, name),
                                            entry_mask(arena, host, entry), &ignored);
        text = longer ? longer : text;
    }
    return text;
}

static size_t line_length(const char *text)
{
    size_t length = strcspn(text, "\n");
    return length + (text[length] == '\n');
}

/* The first line of `text` that equals the line at `line`, or NULL. */
static const char *find_line(const char *text, const char *line)
{
    for (; *text; text += line_length(text))
        if (!strncmp(text, line, line_length(line)))
            return text;
    return NULL;
}

static const char *take_line(struct buf *out, char sign, const char *text)
{
    buf_printf(out, "%c %.*s", sign, (int)line_length(text), text);
    return text + line_length(text);
}

const char *preview_changes(struct arena *arena, const struct host *host, const json_t *before,
                            const json_t *after)
{
    const char *old = render(arena, host, before, after), *now = render(arena, host, after, before);
    struct buf out = {0};
    while (*old || *now) {
        const char *kept = *old ? find_line(now, old) : NULL;
        if (kept == now) {
            old += line_length(old);
            now = take_line(&out, ' ', now);
        } else if (*old && !kept) {
            old = take_line(&out, '-', old);
        } else {
            now = take_line(&out, '+', now);
        }
    }
    return buf_finish(&out, arena);
}
