#include "knowledge/chunk.h"

#include "base/str.h"
#include "unit.h"

static struct chunks cut(struct arena *arena, enum layout layout, const char *text)
{
    bool paged = strchr(text, '\f');
    return chunk_document(arena, &(struct extracted){text, layout, paged, !paged, NULL});
}

/* "page:line heading" for each chunk. */
static const char *places(struct arena *arena, enum layout layout, const char *text)
{
    struct chunks chunks = cut(arena, layout, text);
    struct buf out = {0};
    for (struct chunk *chunk = chunks.list; chunk < chunks.list + chunks.count; chunk++) {
        buf_separate(&out, "|");
        buf_printf(&out, "%d:%d %s", (int)chunk->page, (int)chunk->line,
                   chunk->heading ? chunk->heading : "-");
    }
    return buf_finish(&out, arena);
}

static const char *repeat(struct arena *arena, const char *piece, size_t count)
{
    struct buf text = {0};
    while (count--)
        buf_puts(&text, piece);
    return buf_finish(&text, arena);
}

static void markdown_headings_nest_but_not_in_fences(void **state)
{
    const char *text = "Intro\n\n# Setup #\n\n## Keys\n\n````sh\n# no\n```\n# no\n````\n\n"
                       "C#\n--\n#tag\n\nUse\n===\nText\n";
    assert_string_equal(places(*state, LAYOUT_MARKDOWN, text),
                        "0:1 -|0:3 Setup > Keys|0:13 Setup > C#|0:17 Use");
    assert_string_equal(places(*state, LAYOUT_MARKDOWN, "---\ntitle: x\n---\nText"), "0:1 -");
}

static void prose_has_numbered_headings_and_pages(void **state)
{
    const char *text = "1 Scope\nText.\n\n1. Eggs\n2. Milk\n\fMore.\n1.1 Terms\nText.\n\f\f"
                       "Index\n=====\nText\n\f";
    assert_string_equal(places(*state, LAYOUT_PROSE, text),
                        "1:0 1 Scope|2:0 1 Scope|2:0 1 Scope > 1.1 Terms|4:0 Index");
}

static void a_definition_keeps_its_comment_and_indentation(void **state)
{
    const char *body = repeat(*state, "    total += next(items)\n", 8);
    const char *text =
        arena_printf(*state, "import os\n\ndef one():\n%s\n# Why.\ndef two(a):\n%s", body, body);
    assert_string_equal(places(*state, LAYOUT_CODE, text), "0:1 def one()|0:13 def two(a)");
    assert_contains(cut(*state, LAYOUT_CODE, text).list[1].text, "# Why.\ndef two(a):\n    total");
    text = arena_printf(*state, "def one():\n%s\nresult = one()\n", body);
    assert_string_equal(places(*state, LAYOUT_CODE, text), "0:1 def one()|0:11 -");
}

static void long_text_is_cut_at_the_best_seam_without_loss_or_scraps(void **state)
{
    static const struct {
        const char *piece, *ending;
        size_t least, most;
    } cases[] = {
        {"The cat sat on the mat. It was of the view that the mat was his\n\n", "his", 200, 1200},
        {"The keeper of the light walked down\nto the harbour. ", "harbour.", 200, 1300},
        {"one of the lines\n", "lines", 200, 1200},
        {"東京は晴れです。", "。", 120, 254 * 3},
        {"語", "語", 120, 254 * 3},
        {"1,", ",", 40, 254},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (size_t count = 300; count < 560; count += 7) {
            const char *rest = repeat(*state, cases[i].piece, count);
            struct chunks chunks = cut(*state, LAYOUT_PROSE, rest);
            for (struct chunk *chunk = chunks.list; chunk < chunks.list + chunks.count; chunk++) {
                assert_in_range(strlen(chunk->text), cases[i].least, cases[i].most);
                assert_true(str_ends(chunk->text, cases[i].ending));
                assert_true(str_starts(rest, chunk->text));
                rest += strlen(chunk->text);
                rest += strspn(rest, " \n");
            }
            assert_string_equal(rest, "");
        }
    }
}

static void blank_text_has_no_chunks_and_a_bare_heading_has_one(void **state)
{
    assert_int_equal(cut(*state, LAYOUT_PROSE, "").count, 0);
    assert_int_equal(cut(*state, LAYOUT_CODE, repeat(*state, " \n", 9000)).count, 0);
    assert_string_equal(places(*state, LAYOUT_MARKDOWN, "\n# Alone"), "0:2 Alone");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(markdown_headings_nest_but_not_in_fences),
        arena_test(prose_has_numbered_headings_and_pages),
        arena_test(a_definition_keeps_its_comment_and_indentation),
        arena_test(long_text_is_cut_at_the_best_seam_without_loss_or_scraps),
        arena_test(blank_text_has_no_chunks_and_a_bare_heading_has_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
