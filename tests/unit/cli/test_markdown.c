#include "unit.h"

#include "base/hash.h"
#include "cli/layout.h"
#include "cli/markdown.h"

/* The lines as a terminal without colour shows them. */
static const char *plain(struct arena *arena, const char *markdown, size_t width)
{
    struct buf out = {0};
    for (const char *at = markdown_render(arena, markdown, width, false); *at; at++)
        if ((unsigned char)*at < FIRST_MARK)
            buf_putc(&out, *at);
    return buf_finish(&out, arena);
}

static void paragraphs_are_filled_and_set_apart(void **state)
{
    assert_string_equal(
        plain(*state, "## Verdict\nUse **the**\n`one` that works.\n\nEnd  \nit", 14),
        "## Verdict\n\nUse the `one`\nthat works.\n\nEnd\nit\n");
}

static void with_colour_styles_replace_punctuation(void **state)
{
    const char *lines = markdown_render(*state, "## A `b` c\n\n**d *e* f**", 40, true);
    assert_contains(lines, BOLD CYAN "A " CYAN "b" PLAIN BOLD CYAN " c" PLAIN "\n");
    assert_contains(lines, BOLD "d " ITALIC "e" PLAIN BOLD " f" PLAIN "\n");
}

static void lists_hang_and_nest(void **state)
{
    assert_string_equal(
        plain(*state, "9. one two three four\n   - in\n   - [x] it\n10. ten\n\nEnd", 20),
        "9. one two three\n   four\n   • in\n   • [x] it\n10. ten\n\nEnd\n");
    assert_string_equal(plain(*state, "- a\n\n  b\n-\n- c", 20), "• a\n\n  b\n\n•\n\n• c\n");
}

static void a_quote_has_its_bar_on_every_line(void **state)
{
    assert_string_equal(plain(*state, "> one two three\n>\n> - four\n\nEnd", 12),
                        "│ one two\n│ three\n│\n│ • four\n\nEnd\n");
}

static void code_is_left_as_it_was_written(void **state)
{
    assert_string_equal(plain(*state, "```c\nif (*a*  &amp; b)\n\n    go();\n```", 10),
                        "    if (*a*  &amp; b)\n    \n        go();\n");
}

static void a_table_keeps_its_alignment(void **state)
{
    assert_string_equal(plain(*state, "A\n\n| x | size |\n|---|--:|\n| 日本 | 1 |\n| b |\n\nB", 30),
                        "A\n\nx     size\n日本     1\nb\n\nB\n");
}

static void a_bar_in_a_cell_loses_its_backslash(void **state)
{
    assert_string_equal(plain(*state, "|x|\n|---|\n|`a\\|b`|", 30), "x\n`a|b`\n");
}

static void a_vast_table_is_left_as_written(void **state)
{
    struct buf text = {0};
    layout_repeat(&text, "|a", 100);
    buf_puts(&text, "|\n");
    layout_repeat(&text, "|---", 100);
    layout_repeat(&text, "|\n|x", 30000);
    const char *markdown = buf_finish(&text, *state);
    assert_ptr_equal(markdown_render(*state, markdown, 80, true), markdown);
}

static void a_link_shows_where_it_leads(void **state)
{
    assert_string_equal(plain(*state, "[docs](https://a.test/?x&amp;y) <https://b.test> [c]()", 80),
                        "docs (https://a.test/?x&y) https://b.test c\n");
}

static void angle_brackets_are_text(void **state)
{
    assert_string_equal(plain(*state, "<div>Vec<T></div>", 80), "<div>Vec<T></div>\n");
}

static void entities_become_valid_characters(void **state)
{
    assert_string_equal(plain(*state, "&lt;&#255;&#x65E5;&#0;&#xD800;&#9999999;&odd;", 80),
                        "<ÿ日���&odd;\n");
}

static void deep_nesting_stays_inside_the_window(void **state)
{
    struct buf text = {0};
    layout_repeat(&text, "> - ", 500);
    buf_puts(&text, "the end");
    const char *lines = plain(*state, buf_finish(&text, *state), 40);
    assert_contains(lines, "the end\n");
    assert_in_range(layout_width(lines), 1, 41);
}

static void no_mix_of_blocks_overflows_the_window(void **state)
{
    static const char *const pieces[] = {
        "\n",  "\n\n",  "\n> ",     "\n- ",    "\n1. ", "\n# ", "\n***\n", "\n|a|b|\n|---|---|\n|",
        "**x", "y** ",  "`z` ",     "日本語",  "|",     "~~",   "&#27;",   "[link](http://x.test)",
        "_",   "word ", "e\u0301 ", "![i](j)",
    };
    size_t order[COUNT(pieces)];
    for (uint64_t seed = 0; seed < 2000; seed++) {
        struct arena *arena = arena_new();
        struct buf text = {0};
        hash_shuffle(seed, order, COUNT(order));
        for (size_t i = 0; i < COUNT(order); i++)
            buf_puts(&text, pieces[order[i]]);
        size_t width = 12 + seed % 30;
        const char *lines = markdown_render(arena, buf_finish(&text, arena), width, seed % 2);
        for (const char **line = layout_wrap(arena, lines, WIDTH_UNLIMITED); *line; line++)
            assert_in_range(layout_width(*line), 0, width);
        arena_free(arena);
    }
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(paragraphs_are_filled_and_set_apart),
        arena_test(with_colour_styles_replace_punctuation),
        arena_test(lists_hang_and_nest),
        arena_test(a_quote_has_its_bar_on_every_line),
        arena_test(code_is_left_as_it_was_written),
        arena_test(a_table_keeps_its_alignment),
        arena_test(a_bar_in_a_cell_loses_its_backslash),
        arena_test(a_vast_table_is_left_as_written),
        arena_test(a_link_shows_where_it_leads),
        arena_test(angle_brackets_are_text),
        arena_test(entities_become_valid_characters),
        arena_test(deep_nesting_stays_inside_the_window),
        arena_test(no_mix_of_blocks_overflows_the_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
