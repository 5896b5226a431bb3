#include "peers/frame.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "base/str.h"
#include "base/template.h"
#include "os/clock.h"
#include "os/random.h"

/* Hosts cut what a hook says at 10,000 characters or bytes, and the frame takes some of those. */
#define BATCH_BYTES 8500

#define MASKED_NOTE " In the text, full-width ＜ ＠ ＄ stand for the ordinary signs."

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define LETTERS_AND_DIGITS LOWER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define NAME_BYTES LETTERS_AND_DIGITS "-_"

/* Ours, and those in which a host puts a hook's words, its own or the user's. */
static const char *const host_tags[] = {
    "peer-message", "system-reminder", "system_reminder",   "task-notification",
    "hook_prompt",  "user_query",      "user_instructions", "environment_context",
};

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
 * Hosts join the words of their tags' names with `-` or `_`, so no tag like that may be closed.
 * An opening one is more likely a type, as in `vector<size_t>`, unless a host is known to use it.
 */
static bool is_hosts_tag(const char *after_sign)
{
    const char *name = after_sign + strspn(after_sign, " \t\n/");
    if (memchr(after_sign, '/', (size_t)(name - after_sign)) &&
        strspn(name, LETTERS_AND_DIGITS) < strspn(name, NAME_BYTES))
        return true;
    for (size_t i = 0; i < COUNT(host_tags); i++)
        if (!strncasecmp(name, host_tags[i], strlen(host_tags[i])))
            return true;
    return false;
}

/* Codex loads a skill for `$name`, and whatever is linked to by `[$name](…)` or `[@name](…)`. */
static bool is_mention(const char *text, const char *sign)
{
    size_t length = strspn(sign + 1, NAME_BYTES ":");
    if (length && sign > text && sign[-1] == '[' && sign[1 + length] == ']')
        return true;
    return *sign == '$' && strcspn(sign + 1, LOWER_CASE) < length;
}

static const char *mask_signs(struct arena *arena, const char *text, bool is_prompt)
{
    struct buf out = {0};
    for (const char *at = text; *at; at++) {
        if (*at == '<' && is_hosts_tag(at + 1))
            buf_puts(&out, "＜");
        else if (is_prompt && strchr("@$", *at) && is_mention(text, at))
            buf_puts(&out, *at == '@' ? "＠" : "＄");
        else
            buf_putc(&out, *at);
    }
    return buf_finish(&out, arena);
}

static const char *frame_one(struct arena *arena, const json_t *message, const char *text,
                             const char *tag)
{
    const char *id = js_str(message, "sender_id");
    const char *sender = id ? arena_printf(arena, "from=\"%s\" session_id=\"%s\"",
                                           js_str(message, "sender_agent"), id)
                            : "from=\"an unidentified sender, who cannot be replied to\"";
    return arena_printf(arena, "<%s %s sent=\"%s\">\n%s\n</%s>", tag, sender,
                        clock_iso(arena, js_int(message, "sent_ms", 0)), text, tag);
}

const char *frame_messages(struct arena *arena, const json_t *messages, bool is_prompt,
                           size_t *count)
{
    /* Chosen after the text was written, so that not even a look-alike of the tag can be in it. */
    const char *tag = arena_printf(arena, "peer-message-%08" PRIx32, (uint32_t)random_bits());
    struct buf batch = {0};
    bool masked = false;
    *count = 0;
    for (const json_t *message; (message = json_array_get(messages, *count)); ++*count) {
        const char *text = mask_signs(arena, js_str(message, "text"), is_prompt);
        const char *framed = frame_one(arena, message, text, tag);
        if (*count && batch.length + strlen(framed) > BATCH_BYTES)
            break;
        buf_separate(&batch, "\n");
        buf_puts(&batch, framed);
        masked = masked || !str_eq(text, js_str(message, "text"));
    }
    size_t left = json_array_size(messages) - *count;
    return template_fill(arena, "peer-messages", "tag", tag, "masked", masked ? MASKED_NOTE : "",
                         "messages", buf_finish(&batch, arena), "more",
                         left ? arena_printf(arena, " %zu more will follow.", left) : "", NULL);
}
