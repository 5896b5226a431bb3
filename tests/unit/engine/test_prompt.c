#include "base/utf8.h"
#include "engine/prompt.h"
#include "unit.h"

static const char *repeated(struct arena *arena, const char *start, const char *word, int times)
{
    struct buf text = {0};
    buf_puts(&text, start);
    while (times--)
        buf_puts(&text, word);
    buf_puts(&text, "END");
    return buf_finish(&text, arena);
}

static struct prompt sample(struct arena *arena)
{
    struct prompt prompt = {.system_prompt = "Be right."};
    prompt_add_trimmable(arena, &prompt, RANK_MATERIAL, "long",
                         repeated(arena, "LONG", "漢字 12 ", 3000));
    prompt_add_trimmable(arena, &prompt, RANK_MATERIAL, "short",
                         repeated(arena, "SHORT", "word ", 100));
    prompt.last_shared = prompt.last;
    prompt_add_trimmable(arena, &prompt, RANK_QUESTION, "question",
                         repeated(arena, "WHY", "so ", 300));
    prompt_add(arena, &prompt, "Answer it.");
    return prompt;
}

static void a_prompt_that_fits_is_left_whole(void **state)
{
    struct prompt prompt = sample(*state);
    struct fitted fitted;
    assert_true(prompt_fit(*state, &prompt, prompt_tokens(&prompt), 0, &fitted));
    assert_null(fitted.trimmed);
    assert_int_equal(fitted.bytes, prompt_bytes(&prompt));
}

static void the_longest_material_goes_first_and_keeps_its_ends(void **state)
{
    struct prompt prompt = sample(*state);
    struct fitted fitted;
    assert_true(prompt_fit(*state, &prompt, 2000, 0, &fitted));
    assert_int_equal(json_array_size(fitted.trimmed), 1);
    assert_string_equal(js_str(fitted.trimmed, "0.label"), "long");
    assert_contains(fitted.messages->text, "LONG漢字");
    assert_contains(fitted.messages->text, "12 ENDSHORT");
    assert_memory_equal(fitted.messages->text + fitted.messages->shared, "WHY", 3);
    assert_in_range(fitted.tokens, 1900, 2000);
}

static void every_limit_is_kept_and_no_character_is_split(void **state)
{
    struct prompt prompt = sample(*state);
    for (int64_t limit = 300; limit < 9000; limit += 137) {
        struct fitted fitted;
        assert_true(prompt_fit(*state, &prompt, limit, (size_t)(9300 - limit), &fitted));
        assert_in_range(fitted.tokens, 1, limit);
        assert_in_range(fitted.bytes, 1, 9300 - limit);
        assert_true(utf8_is_valid(fitted.messages->text, strlen(fitted.messages->text)));
        assert_contains(fitted.messages->text, "Answer it.");
    }
}

static void fixed_text_is_never_cut(void **state)
{
    struct prompt prompt = {0};
    prompt_add(*state, &prompt, repeated(*state, "", "word ", 100));
    struct fitted fitted;
    assert_false(prompt_fit(*state, &prompt, 50, 0, &fitted));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(a_prompt_that_fits_is_left_whole),
        arena_test(the_longest_material_goes_first_and_keeps_its_ends),
        arena_test(every_limit_is_kept_and_no_character_is_split),
        arena_test(fixed_text_is_never_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
