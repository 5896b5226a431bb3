#include "peers/frame.h"

#include <inttypes.h>
#include <string.h>
#include <utf8proc.h>

#include "base/str.h"
#include "base/template.h"
#include "os/clock.h"
#include "os/random.h"

/* Hosts cut what a hook says at 10,000 characters or bytes, and the frame takes some of those. */
#define BATCH_BYTES 8500

#define MASKED_NOTE " In the text, full-width ＜ ＠ ＄ stand for the ordinary signs."

static bool is_visible(utf8proc_int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);
    bool is_joiner = code == 0x200C || code == 0x200D; /* Persian and emoji need these */
    return code == '\t' || is_joiner ||
           (category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF);
}

static bool is_line_break(utf8proc_int32_t code)
{
    return code == '\n' || code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029;
}

const char *frame_visible(struct arena *arena, const char *text)
{
    struct buf out = {0};
    text = str_replace(arena, text, "\r\n", "\n");
    utf8proc_int32_t code;
    for (utf8proc_ssize_t length;
         *text && (length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code)) > 0;
         text += length) {
        if (is_line_break(code))
            buf_putc(&out, '\n');
        else if (is_visible(code))
            buf_add(&out, text, (size_t)length);
    }
    return buf_finish(&out, arena);
}

/*
 * Without `<` no tag can be opened or closed, ours or the host's. In a user's message, which is
 * what wakes Codex and what holds back Grok's stop, `@` attaches a file and `$` loads a skill.
 */
static const char *mask_signs(struct arena *arena, const char *text)
{
    text = str_replace(arena, text, "<", "＜");
    text = str_replace(arena, text, "@", "＠");
    return str_replace(arena, text, "$", "＄");
}

static const char *frame_one(struct arena *arena, const json_t *message, const char *tag)
{
    const char *id = js_str(message, "sender_id");
    const char *sender = id ? arena_printf(arena, "from=\"%s\" session_id=\"%s\"",
                                           js_str(message, "sender_agent"), id)
                            : "from=\"an unidentified sender, who cannot be replied to\"";
    return arena_printf(arena, "<%s %s sent=\"%s\">\n%s\n</%s>", tag, sender,
                        clock_iso(arena, js_int(message, "sent_ms", 0)),
                        mask_signs(arena, js_str(message, "text")), tag);
}

const char *frame_messages(struct arena *arena, const json_t *messages, size_t *count)
{
    /* Chosen after the text was written, so that not even a look-alike of the tag can be in it. */
    const char *tag = arena_printf(arena, "peer-message-%08" PRIx32, (uint32_t)random_bits());
    struct buf batch = {0};
    bool masked = false;
    *count = 0;
    for (const json_t *message; (message = json_array_get(messages, *count)); ++*count) {
        const char *framed = frame_one(arena, message, tag);
        if (*count && batch.length + strlen(framed) > BATCH_BYTES)
            break;
        buf_separate(&batch, "\n");
        buf_puts(&batch, framed);
        masked = masked || strpbrk(js_str(message, "text"), "<@$");
    }
    size_t left = json_array_size(messages) - *count;
    return template_fill(arena, "peer-messages", "tag", tag, "masked", masked ? MASKED_NOTE : "",
                         "messages", buf_finish(&batch, arena), "more",
                         left ? arena_printf(arena, " %zu more will follow.", left) : "", NULL);
}
