/* Text files in any encoding. */
#include "base/text.h"
#include "base/utf8.h"
#include "fuzz.h"

static void check_decoding(const struct input *input)
{
    const char *encoding = NULL;
    const char *text = text_decode(input->arena, input->bytes, input->length, &encoding);
    if (!text)
        return;
    require(encoding && fuzz_is_text(text) && !strchr(text, '\r'));
    bool is_clean = utf8_is_valid(input->bytes, input->length) && !strchr(input->text, '\r') &&
                    !str_starts(input->text, "\xEF\xBB\xBF");
    require(!is_clean || str_eq(text, input->text));
}

static void check_round_trip(const struct input *input)
{
    struct text_form form;
    const char *text = text_decode_exact(input->arena, input->bytes, input->length, &form);
    if (!text)
        return;
    struct buf again = {0};
    text_encode(&again, text, &form);
    require(again.length == input->length && !memcmp(buf_text(&again), input->bytes, again.length));
    buf_release(&again);
}

static void check_cutting(struct input *input)
{
    size_t length = strlen(input->text), limit = 8 + fuzz_pick(input, 64);
    require(utf8_is_valid(input->text, length));
    require(utf8_is_valid(input->text, utf8_floor(input->text, fuzz_pick(input, length + 1))));
    const char *excerpt = str_excerpt(input->arena, input->text, limit);
    require(fuzz_is_text(excerpt) && !strchr(excerpt, '\n') && strlen(excerpt) <= limit);
}

void fuzz_one(struct input *input)
{
    check_decoding(input);
    check_round_trip(input);
    check_cutting(input);
}
