#include "unit.h"

#include "base/buf.h"
#include "knowledge/search_query.h"
#include "knowledge/terms.h"

static void append(void *out, const char *term, enum term_role role)
{
    (void)role;
    buf_separate(out, " ");
    buf_puts(out, term);
}

static const char *terms(struct arena *arena, const char *text)
{
    struct buf out = {0};
    terms_each(text, append, &out);
    return buf_finish(&out, arena);
}

/* With a ~ before each everyday term. */
static const char *query(struct arena *arena, const char *text)
{
    struct buf out = {0};
    struct query read = query_read(arena, text);
    for (size_t i = 0; i < read.count; i++) {
        buf_separate(&out, " ");
        buf_printf(&out, "%s%s", read.terms[i].everyday ? "~" : "", read.terms[i].text);
    }
    return buf_finish(&out, arena);
}

static void identifiers_give_their_parts_and_the_whole(void **state)
{
    const char *spellings[] = {"parse_config", "parseConfig", "ParseConfig", "PARSE_CONFIG",
                               "__parse_config()"};
    for (size_t i = 0; i < COUNT(spellings); i++)
        assert_string_equal(terms(*state, spellings[i]), "parse config parseconfig");
    assert_string_equal(terms(*state, "HTTPServer"), "http server httpserver");
    assert_string_equal(terms(*state, "utf8Decode"), "utf8 decode utf8decode");
    assert_string_equal(terms(*state, "URLs __init__ ___ x"), "urls init x");
}

static void accents_ligatures_and_wide_forms_are_folded(void **state)
{
    assert_string_equal(terms(*state, "Café cafe\u0301 Straße Łódź ﬁnal ＡＢＣ soft\u00ADware"),
                        "cafe cafe strasse lodz final abc software");
    assert_string_equal(terms(*state, "ΟΔΌΣ οδός हिन्दी"), "οδοσ οδοσ हिन्दी");
    assert_string_equal(terms_fold(*state, "RÉSUMÉ_1.md"), "resume_1.md");
}

static void unspaced_scripts_give_characters_and_pairs(void **state)
{
    assert_string_equal(terms(*state, "数据库API。猫"), "数 数据 据 据库 库 api 猫");
    assert_string_equal(terms(*state, "ｶﾞｽ"), "ガ ガス ス");
    assert_string_equal(terms(*state, "서울"), "서 서울 울");
}

static void what_is_not_text_gives_nothing(void **state)
{
    assert_string_equal(terms(*state, NULL), "");
    assert_string_equal(terms(*state, "\"*^:(-) \u0301 🙂"), "");
    assert_string_equal(terms(*state, "\xFF"), "");
}

static void a_query_keeps_what_tells(void **state)
{
    assert_string_equal(query(*state, "What's the best way of using Redis? Redis!"),
                        "~best ~way ~using redis");
    assert_string_equal(query(*state, "to be or not to be"), "~to ~be ~or ~not");
    assert_string_equal(query(*state, "猫はどこ"), "猫 ~猫は ~はど ~どこ");
}

static void a_long_query_is_cut_between_characters(void **state)
{
    assert_string_equal(query_ends(*state, "ééé ééé", 6), "é\néé");
    assert_string_equal(query_ends(*state, "short", 6), "short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(identifiers_give_their_parts_and_the_whole),
        arena_test(accents_ligatures_and_wide_forms_are_folded),
        arena_test(unspaced_scripts_give_characters_and_pairs),
        arena_test(what_is_not_text_gives_nothing),
        arena_test(a_query_keeps_what_tells),
        arena_test(a_long_query_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
