#include "backends/agents/prompt.h"

#include <string.h>

#include "base/embed.h"
#include "base/str.h"

#define WIDE_AT "\xEF\xBC\xA0"

static bool ends_in_word(const struct buf *text)
{
    /* grok takes some characters beyond ASCII, such as a full-width stop, to end a word. */
    char last = text->length ? text->data[text->length - 1] : ' ';
    return (unsigned char)last < 0x80 && str_is_word_byte(last);
}

static void add_paragraph(struct turn *turn, struct buf *body, const char *text)
{
    enum mentions mentions = turn->seat->agent->mentions;
    buf_separate(body, "\n\n");
    for (const char *at; mentions != MENTIONS_NOWHERE && (at = strchr(text, '@')); text = at + 1) {
        buf_add(body, text, (size_t)(at - text));
        bool is_safe = mentions == MENTIONS_BEFORE_WORDS && ends_in_word(body);
        buf_puts(body, is_safe ? "@" : WIDE_AT);
        turn->masked = turn->masked || !is_safe;
    }
    buf_puts(body, text);
}

void prompt_compose(struct turn *turn)
{
    const struct attempt *attempt = turn->attempt;
    struct buf body = {0};
    if (!str_blank(attempt->system_prompt))
        add_paragraph(turn, &body, attempt->system_prompt);
    for (size_t i = 0; i < attempt->message_count; i++) {
        const struct message *message = &attempt->messages[i];
        if (attempt->message_count > 1)
            add_paragraph(turn, &body, message->from_model ? "[You]" : "[User]");
        add_paragraph(turn, &body, message->text);
    }
    turn->prompt =
        arena_printf(turn->arena, "%s%s\n%s\n",
                     embed_text(attempt->work ? "agents/worker.md" : "agents/preamble.md"),
                     turn->masked ? embed_text("agents/at-sign.md") : "", buf_text(&body));
    buf_release(&body);
}

const char *prompt_unmask(const struct turn *turn, const char *answer)
{
    return turn->masked ? str_replace(turn->arena, answer, WIDE_AT, "@") : answer;
}
