#include "net/sse.h"

#include <string.h>

#define MARK "\xEF\xBB\xBF"
#define MARK_LENGTH (sizeof MARK - 1)

static void dispatch(struct sse *sse, bool unfinished)
{
    struct sse_event event = {buf_text(&sse->name), buf_text(&sse->data), sse->data.length,
                              unfinished};
    if (sse->has_data)
        sse->on_event(sse->context, &event);
    buf_truncate(&sse->name, 0);
    buf_truncate(&sse->data, 0);
    sse->has_data = false;
}

/* Where the line's value begins if it is this field, or NULL. */
static const char *value_of(const struct buf *line, const char *field)
{
    size_t length = strlen(field);
    if (line->length < length || memcmp(line->data, field, length))
        return NULL;
    const char *rest = line->data + length;
    if (line->length == length)
        return rest;
    return *rest == ':' ? rest + 1 + (rest[1] == ' ') : NULL;
}

static void take_field(struct sse *sse)
{
    const char *end = buf_text(&sse->line) + sse->line.length;
    const char *data = value_of(&sse->line, "data"), *name = value_of(&sse->line, "event");
    if (data) {
        if (sse->has_data)
            buf_putc(&sse->data, '\n');
        buf_add(&sse->data, data, (size_t)(end - data));
        sse->has_data = true;
    } else if (name) {
        buf_truncate(&sse->name, 0);
        buf_add(&sse->name, name, (size_t)(end - name));
    }
    buf_truncate(&sse->line, 0);
}

static bool over_limit(const struct sse *sse)
{
    return sse->line.length + sse->data.length > sse->limit;
}

/* Each reader takes what it can of the bytes, and returns how many. */
static size_t read_line(struct sse *sse, const char *bytes, size_t length)
{
    size_t taken = 0;
    while (taken < length && bytes[taken] != '\n' && bytes[taken] != '\r')
        taken++;
    buf_add(&sse->line, bytes, taken);
    if (taken == length || over_limit(sse))
        return taken;
    sse->after_cr = bytes[taken] == '\r';
    if (sse->line.length)
        take_field(sse);
    else
        dispatch(sse, false);
    return taken + 1;
}

static bool opens_json(char byte)
{
    return byte == '{' || byte == '[';
}

static size_t read_json(struct sse *sse, const char *bytes, size_t length)
{
    size_t taken = 0;
    do {
        char byte = bytes[taken++];
        if (sse->escaped)
            sse->escaped = false;
        else if (byte == '"')
            sse->quoted = !sse->quoted;
        else if (sse->quoted)
            sse->escaped = byte == '\\';
        else if (opens_json(byte))
            sse->depth++;
        else if (byte == '}' || byte == ']')
            sse->depth--;
    } while (sse->depth && taken < length);
    buf_add(&sse->data, bytes, taken);
    sse->has_data = true;
    if (!sse->depth && !over_limit(sse))
        dispatch(sse, false);
    return taken;
}

static size_t read_some(struct sse *sse, const char *bytes, size_t length)
{
    if (sse->mark_length < MARK_LENGTH && *bytes == MARK[sse->mark_length]) {
        sse->mark_length++;
        return 1;
    }
    sse->mark_length = MARK_LENGTH;
    if (sse->depth)
        return read_json(sse, bytes, length);
    if (sse->line.length)
        return read_line(sse, bytes, length);

    bool ends_crlf = sse->after_cr && *bytes == '\n';
    sse->after_cr = false;
    if (ends_crlf || *bytes == ' ' || *bytes == '\t')
        return 1;
    if (!opens_json(*bytes))
        return read_line(sse, bytes, length);
    if (sse->has_data)
        dispatch(sse, false);
    return read_json(sse, bytes, length);
}

bool sse_feed(struct sse *sse, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length && !over_limit(sse);)
        at += read_some(sse, bytes + at, length - at);
    return !over_limit(sse);
}

void sse_finish(struct sse *sse)
{
    take_field(sse);
    dispatch(sse, true);
}

void sse_release(struct sse *sse)
{
    buf_release(&sse->line);
    buf_release(&sse->name);
    buf_release(&sse->data);
}
