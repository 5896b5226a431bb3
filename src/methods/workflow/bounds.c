#include "methods/workflow/bounds.h"

#include <string.h>

#include "base/utf8.h"

#define CUT_MARK "\n[... cut to fit ...]\n"

enum {
    LABEL_CHARS = 160,    /* allowed for the label and markup round each output */
    LAST_NOTE_CHARS = 160 /* kept for the note that others were left out */
};

static const char *skip_chars(const char *text, size_t count)
{
    for (; count && *text; count--)
        do
            text++;
        while ((*text & 0xC0) == 0x80);
    return text;
}

/* A conversation's latest turns, a request's question and an answer's conclusion all come last. */
static const char *cut_middle(struct arena *arena, const char *text, size_t length, size_t limit)
{
    size_t kept = limit - strlen(CUT_MARK), head = kept / 3;
    const char *gap = skip_chars(text, head);
    return arena_printf(arena, "%.*s" CUT_MARK "%s", (int)(gap - text), text,
                        skip_chars(gap, length - kept));
}

const char *bounds_cut(struct arena *arena, const char *text, size_t limit, const char *what,
                       json_t *notes)
{
    size_t length = utf8_count(text);
    if (length <= limit)
        return text;
    js_push(notes, json_sprintf("%s was truncated from %zu characters to its limit of %zu.", what,
                                length, limit));
    return cut_middle(arena, text, length, limit);
}

/* The greatest length that fits when every longer text is cut to it. */
static size_t fair_length(const size_t *lengths, size_t count, size_t room)
{
    size_t low = 0, high = room;
    while (low < high) {
        size_t middle = (low + high + 1) / 2, total = 0;
        for (size_t i = 0; i < count; i++)
            total += MIN(lengths[i], middle);
        if (total <= room)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

void bounds_share(struct arena *arena, json_t *outputs, size_t limit, const char *what,
                  json_t *notes)
{
    size_t count = json_array_size(outputs), *lengths = arena_array(arena, count, sizeof *lengths);
    js_each (output, outputs)
        lengths[output_index] = utf8_count(js_str_or(output, "text", ""));
    size_t fair = fair_length(lengths, count, limit - count * LABEL_CHARS);
    js_each (output, outputs) {
        size_t length = lengths[output_index];
        if (length <= fair)
            continue;
        js_set_str(output, "text", cut_middle(arena, js_str_or(output, "text", ""), length, fair));
        js_set_bool(output, "truncated", true);
        js_push(notes, json_sprintf("The answer of %s was truncated to %zu characters, to keep %s "
                                    "within its limit of %zu.",
                                    js_str_or(output, "slug", ""), fair, what, limit));
    }
}

json_t *bounds_diagnostics(const json_t *notes)
{
    json_t *kept = json_array();
    size_t count = json_array_size(notes), chars = 0;
    size_t most = count > DIAGNOSTIC_LIMIT ? DIAGNOSTIC_LIMIT - 1 : count;
    js_each (note, notes) {
        chars += utf8_count(json_string_value(note));
        if (note_index < most && chars <= DIAGNOSTICS_CHARS - LAST_NOTE_CHARS)
            json_array_append(kept, note);
    }
    if (json_array_size(kept) < count)
        js_push(kept,
                json_sprintf("%zu more diagnostics were left out: the limits are %d of them "
                             "and %d characters.",
                             count - json_array_size(kept), DIAGNOSTIC_LIMIT, DIAGNOSTICS_CHARS));
    return kept;
}
