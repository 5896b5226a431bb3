#include "unit.h"

#include "base/str.h"
#include "cli/layout.h"
#include "cli/table.h"

static const char *wrap(struct arena *arena, const char *text, size_t width)
{
    return str_join(arena, layout_wrap(arena, text, width), "|");
}

static void width_counts_columns_not_bytes(void **state)
{
    (void)state;
    assert_int_equal(layout_width("naïve"), 5);
    assert_int_equal(layout_width("e\u0301"), 1);
    assert_int_equal(layout_width("日本語"), 6);
    assert_int_equal(layout_width(BOLD "ab" PLAIN), 2);
    assert_int_equal(layout_width("a\x1b\r"), 2); /* ESC shows as U+FFFD, and CR is dropped */
}

static void lines_break_between_words(void **state)
{
    assert_string_equal(wrap(*state, "one two three", 7), "one two|three");
    assert_string_equal(wrap(*state, "one\n\n  two\n", 7), "one||  two");
    assert_string_equal(wrap(*state, "", 7), "");
}

static void a_word_is_broken_only_if_no_line_holds_it(void **state)
{
    assert_string_equal(wrap(*state, "a bcdefgh", 4), "a|bcde|fgh");
    assert_string_equal(wrap(*state, "ab", 0), "a|b");
}

static void wide_characters_break_anywhere_but_are_never_split(void **state)
{
    assert_string_equal(wrap(*state, "a 日本語です", 5), "a 日|本語|です");
    assert_string_equal(wrap(*state, "日本", 1), "日|本");
    assert_string_equal(wrap(*state, "abe\u0301c", 3), "abe\u0301|c");
}

static void styles_end_with_a_line_and_resume_on_the_next(void **state)
{
    assert_string_equal(wrap(*state, BOLD CYAN "one two" PLAIN " x", 5),
                        BOLD CYAN "one" PLAIN "|" BOLD CYAN "two" PLAIN " x");
}

static void a_cut_fits_with_its_ellipsis(void **state)
{
    assert_string_equal(layout_cut(*state, "a\nb\tc", 5), "a b c");
    assert_string_equal(layout_cut(*state, "日本語", 4), "日…" PLAIN);
    assert_string_equal(layout_cut(*state, "abc", 0), "");
}

static const char *fruit(struct arena *arena, size_t width)
{
    struct table table = {.align = "lrl", .has_header = true};
    table_row(&table, "Name", "N", "Note");
    table_row(&table, "林檎", "12", "keeps all winter");
    table_row(&table, "fig", "3", NULL);
    const char *lines = table_finish(&table, arena, width);
    return str_replace(arena, str_replace(arena, lines, BOLD, ""), PLAIN, "");
}

static void a_table_lines_up(void **state)
{
    assert_string_equal(fruit(*state, WIDTH_UNLIMITED), "Name   N  Note\n"
                                                        "林檎  12  keeps all winter\n"
                                                        "fig    3\n");
}

static void a_table_wraps_its_widest_column(void **state)
{
    assert_string_equal(fruit(*state, 20), "Name   N  Note\n"
                                           "林檎  12  keeps all\n"
                                           "          winter\n"
                                           "fig    3\n");
}

static void a_table_that_cannot_fit_becomes_blocks(void **state)
{
    assert_string_equal(fruit(*state, 15), "Name: 林檎\nN: 12\nNote: keeps\n    all winter\n"
                                           "\n"
                                           "Name: fig\nN: 3\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(width_counts_columns_not_bytes),
        arena_test(lines_break_between_words),
        arena_test(a_word_is_broken_only_if_no_line_holds_it),
        arena_test(wide_characters_break_anywhere_but_are_never_split),
        arena_test(styles_end_with_a_line_and_resume_on_the_next),
        arena_test(a_cut_fits_with_its_ellipsis),
        arena_test(a_table_lines_up),
        arena_test(a_table_wraps_its_widest_column),
        arena_test(a_table_that_cannot_fit_becomes_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
