#include <string.h>

#include "net/body.h"
#include "unit.h"

/* Its length is odd, so that blocks end inside characters and beside escapes. */
#define PHRASE "a \"😀\" é\\\n\x01 €"

static const char *long_text(struct arena *arena, const char *ending)
{
    struct buf text = {0};
    while (text.length < MIB)
        buf_puts(&text, PHRASE);
    buf_puts(&text, ending);
    return buf_finish(&text, arena);
}

static json_t *body_with(struct arena *arena, const char *model, const char *text)
{
    return js_own(arena, json_pack("{ss s[{ss} i f n b [] {}]}", "mo\"del", model, "messages",
                                   "content", text, 1, 0.5, true));
}

static void the_pieces_spell_the_json(void **state)
{
    json_t *blocks = js_own(*state, json_object());
    const char *texts[] = {"", PHRASE, long_text(*state, "one"), long_text(*state, "two")};
    for (size_t i = 0; i < COUNT(texts); i++) {
        const json_t *body = body_with(*state, "ada", texts[i]);
        struct buf joined = {0};
        for (const char **piece = body_pieces(*state, blocks, body); *piece; piece++) {
            assert_true(**piece);
            buf_puts(&joined, *piece);
        }
        assert_string_equal(buf_finish(&joined, *state), js_dump(*state, body));
    }
}

static void bodies_share_the_text_that_they_begin_with(void **state)
{
    json_t *blocks = js_own(*state, json_object());
    const char **one = body_pieces(*state, blocks, body_with(*state, "ada", long_text(*state, "")));
    const char **two = body_pieces(*state, blocks, body_with(*state, "bo", long_text(*state, "!")));
    size_t apart = 0;
    for (; *one && *two; one++, two++)
        apart += *one == *two ? 0 : strlen(*two);
    assert_in_range(apart, 1, MIB / 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(the_pieces_spell_the_json),
        arena_test(bodies_share_the_text_that_they_begin_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
