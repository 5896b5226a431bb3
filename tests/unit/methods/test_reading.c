/* Reading what models wrote: capsules, labels, and their own names. */
#include "methods/blind.h"
#include "methods/capsule.h"
#include "unit.h"

static void labels_are_restored_however_they_are_written(void **state)
{
    struct panellist who[] = {{.slug = "ada"}, {.slug = "bo"}, {.slug = "cy"}};
    struct seat seats[] = {{.who = &who[0]}, {.who = &who[1]}, {.who = &who[2]}};
    struct blind blind = {"Member", 3, {&seats[0], &seats[1], &seats[2]}};
    const char *cases[][2] = {
        {"**Member-A**'s view; member B; Member\u2011C.", "**ada**'s view; bo; cy."},
        {"Members A, B, and C agree, and I do", "ada, bo, and cy agree, and I do"},
        {"Member-A/B", "ada/bo"},
        {"Member-B, A point", "bo, A point"},
        {"Member-D, Member Access, remember A, a member a day", NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(blind_restore(*state, &blind, cases[i][0]),
                            cases[i][cases[i][1] ? 1 : 0]);
    assert_string_equal(blind_label(*state, &blind, 63), "Member-BL");
}

static void a_name_is_hidden_only_where_the_author_means_itself(void **state)
{
    const char *names[] = {"Gemini", "Google", NULL};
    assert_string_equal(blind_mask(*state, "As Gemini, I say. I was trained by Google.", names),
                        "As [name hidden], I say. I was trained by [name hidden].");
    const char *subject = "Use Gemini. It is made by Google. As Google says, Go is fast.";
    assert_string_equal(blind_mask(*state, subject, names), subject);
}

static void a_capsule_is_checked_item_by_item(void **state)
{
    const char *prose;
    json_t *capsule =
        capsule_read(*state, "decision",
                     "Yes.\n```json\n{\"position\": \"Go.\", \"key_points\": [\"a\", 7, "
                     "{\"point\": \"b\"}, \"...\"], \"caveats\": \"c\", \"confidence\": 85, "
                     "\"extra\": 1}\n```",
                     &prose);
    assert_string_equal(js_dump(*state, capsule),
                        "{\"kind\":\"decision\",\"position\":\"Go.\",\"recommendation\":null,"
                        "\"key_points\":[\"a\",\"b\"],\"unique_claims\":[],\"caveats\":[\"c\"],"
                        "\"confidence\":0.85}");
    assert_string_equal(prose, "Yes.");
}

static void the_empty_form_and_other_json_are_not_capsules(void **state)
{
    for (const char *const *kind = capsule_kinds; *kind; kind++)
        assert_null(capsule_read(*state, *kind, capsule_form(*state, *kind), NULL));
    assert_null(capsule_read(*state, "decision", "Use {\"position\": \"absolute\"} in CSS.", NULL));
    assert_null(capsule_read(*state, "review", "{\"overall_verdict\": \"maybe\"}", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(labels_are_restored_however_they_are_written),
        arena_test(a_name_is_hidden_only_where_the_author_means_itself),
        arena_test(a_capsule_is_checked_item_by_item),
        arena_test(the_empty_form_and_other_json_are_not_capsules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
