#include "backends/api/transcript.h"

#include "base/str.h"

static json_t *last_block(const struct transcript *transcript)
{
    return json_array_get(transcript->blocks, json_array_size(transcript->blocks) - 1);
}

static void extend(json_t *block, const char *key, struct buf *more)
{
    if (more->length)
        js_set(block, key, json_sprintf("%s%s", js_str_or(block, key, ""), more->data));
    buf_release(more);
}

static void close_block(struct transcript *transcript)
{
    json_t *block = last_block(transcript);
    extend(block, "text", &transcript->text);
    extend(block, "thinking", &transcript->thinking);
    extend(block, "signature", &transcript->signature);
    struct error ignored;
    json_t *input = js_parse(buf_text(&transcript->input), transcript->input.length, &ignored);
    if (input)
        js_set(block, "input", input);
    buf_release(&transcript->input);
}

void transcript_add_block(struct transcript *transcript, const json_t *block)
{
    if (!json_is_object(block))
        return;
    if (transcript->blocks)
        close_block(transcript);
    else
        transcript->blocks = json_array();
    js_push(transcript->blocks, json_deep_copy(block));
    transcript->bytes += js_size(block);
}

void transcript_add_delta(struct transcript *transcript, const json_t *delta)
{
    json_t *block = last_block(transcript), *citation = js_at(delta, "citation");
    if (!block || !json_is_object(delta))
        return;
    buf_puts(&transcript->text, js_str_or(delta, "text", ""));
    buf_puts(&transcript->thinking, js_str_or(delta, "thinking", ""));
    buf_puts(&transcript->signature, js_str_or(delta, "signature", ""));
    buf_puts(&transcript->input, js_str_or(delta, "partial_json", ""));
    if (citation && !json_is_array(js_at(block, "citations")))
        js_set(block, "citations", json_array());
    if (citation)
        js_push(js_at(block, "citations"), json_incref(citation));
    transcript->bytes += js_size(delta);
}

const char *transcript_finish(struct transcript *transcript, struct arena *arena,
                              const char *earlier)
{
    json_t *all = js_read(arena, earlier ? earlier : "[]");
    if (transcript->blocks)
        close_block(transcript);
    js_each (block, transcript->blocks)
        if (!str_eq(js_str(block, "type"), "text") || !str_blank(js_str(block, "text")))
            js_push(all, json_incref(block)); /* a blank text block is refused */
    return js_dump(arena, all);
}

void transcript_release(struct transcript *transcript)
{
    json_decref(transcript->blocks);
    buf_release(&transcript->text);
    buf_release(&transcript->thinking);
    buf_release(&transcript->signature);
    buf_release(&transcript->input);
    *transcript = (struct transcript){0};
}
