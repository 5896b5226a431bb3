#include "base/text.h"
#include "base/utf8.h"
#include "unit.h"

#define DECODE(bytes) text_decode(*state, bytes, sizeof(bytes) - 1, NULL)

static void every_ordinary_encoding_gives_the_same_text(void **state)
{
    const char *clean = "é €\nx";
    assert_string_equal(DECODE("é €\nx"), clean);
    assert_string_equal(DECODE("\xEF\xBB\xBFé €\r\nx"), clean);
    assert_string_equal(DECODE("\xE9 \x80\rx"), clean);
    assert_string_equal(DECODE("\xFF\xFE\xE9\0 \0\xAC\x20\r\0\n\0x\0"), clean);
    assert_string_equal(DECODE("\xE9\0 \0\xAC\x20\n\0x\0"), clean);
    assert_string_equal(DECODE("\xFE\xFF\0\xE9\0 \x20\xAC\0\n\0x"), clean);
    assert_string_equal(DECODE("\xFF\xFE\0\0\xE9\0\0\0"), "é");
    assert_string_equal(DECODE(""), "");
}

static void damaged_utf8_is_not_taken_for_another_encoding(void **state)
{
    assert_string_equal(DECODE("naïve café \xE2\x82"),
                        "naïve café " UTF8_REPLACEMENT UTF8_REPLACEMENT);
}

static void binary_data_is_refused(void **state)
{
    assert_null(DECODE("\x7F"
                       "ELF\2\1\1\0\0\0\0\0\0\0\0\0"));
    assert_null(DECODE("%PDF-1.7\nall text so far"));
    assert_null(DECODE("a long stretch of text with one \0 inside it, which no editor writes"));
    assert_null(DECODE("\1\2\3\4\5\6"));
}

static void only_real_characters_are_valid_utf8(void **state)
{
    (void)state;
    const char *bad[] = {"\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\x80"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_false(utf8_is_valid(bad[i], strlen(bad[i])));
    assert_true(utf8_is_valid("a€😀", 8));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(every_ordinary_encoding_gives_the_same_text),
        arena_test(damaged_utf8_is_not_taken_for_another_encoding),
        arena_test(binary_data_is_refused),
        arena_test(only_real_characters_are_valid_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
