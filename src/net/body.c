#include "net/body.h"

#include <string.h>

#include "base/alloc.h"
#include "base/utf8.h"

#define BLOCK_BYTES (64 * KIB)

struct writer {
    struct arena *arena;
    json_t *blocks;    /* from a block's text to the same with JSON's escapes */
    struct buf text;   /* what has been written since the last piece */
    struct buf pieces; /* of const char * */
};

static void add_piece(struct writer *writer, const char *piece)
{
    if (writer->text.length) {
        const char *own = buf_finish(&writer->text, writer->arena);
        buf_add(&writer->pieces, (const void *)&own, sizeof own);
    }
    buf_add(&writer->pieces, (const void *)&piece, sizeof piece);
}

static const char *escaped_block(json_t *blocks, const char *bytes, size_t length)
{
    struct arena *scratch = arena_new();
    const char *text = arena_strndup(scratch, bytes, length);
    json_t *escaped = json_object_get(blocks, text);
    if (!escaped) {
        const char *quoted = js_dump(scratch, js_own(scratch, js_text(text)));
        escaped = must(json_stringn_nocheck(quoted + 1, strlen(quoted) - 2));
        json_object_set_new_nocheck(blocks, text, escaped);
    }
    arena_free(scratch);
    return json_string_value(escaped);
}

/* Blocks are counted from the start, so texts that differ only towards the end share the rest. */
static void write_long_string(struct writer *writer, const char *text, size_t length)
{
    buf_putc(&writer->text, '"');
    while (length) {
        size_t taken = utf8_floor(text, MIN(length, BLOCK_BYTES));
        add_piece(writer, escaped_block(writer->blocks, text, taken));
        text += taken;
        length -= taken;
    }
    buf_putc(&writer->text, '"');
}

static void write_value(struct writer *writer, const json_t *value);

static void write_object(struct writer *writer, const json_t *object)
{
    const char *key, *separator = "";
    json_t *member;
    buf_putc(&writer->text, '{');
    json_object_foreach ((json_t *)object, key, member) {
        buf_puts(&writer->text, separator);
        json_t *name = js_text(key);
        js_write(&writer->text, name, 0);
        json_decref(name);
        buf_putc(&writer->text, ':');
        write_value(writer, member);
        separator = ",";
    }
    buf_putc(&writer->text, '}');
}

static void write_array(struct writer *writer, const json_t *array)
{
    buf_putc(&writer->text, '[');
    js_each (item, array) {
        buf_puts(&writer->text, item_index ? "," : "");
        write_value(writer, item);
    }
    buf_putc(&writer->text, ']');
}

static void write_value(struct writer *writer, const json_t *value)
{
    if (json_is_object(value))
        write_object(writer, value);
    else if (json_is_array(value))
        write_array(writer, value);
    else if (json_string_length(value) >= BLOCK_BYTES)
        write_long_string(writer, json_string_value(value), json_string_length(value));
    else
        js_write(&writer->text, value, 0);
}

const char **body_pieces(struct arena *arena, json_t *blocks, const json_t *value)
{
    struct writer writer = {.arena = arena, .blocks = blocks};
    write_value(&writer, value);
    add_piece(&writer, NULL);
    return (const char **)buf_finish(&writer.pieces, arena);
}
