#include "unit.h"

#include "base/str.h"
#include "methods/vote/meaning.h"
#include "methods/vote/stated.h"
#include "methods/vote/tally.h"

#define CAPITAL "What is the capital of Peru?\nA. Quito\nB. Lima\nC. La Paz"

static void check_pairs(struct arena *arena, const char *question, const char *const (*pairs)[2],
                        size_t count, bool same)
{
    for (size_t i = 0; i < count; i++) {
        const char *one = meaning_of(arena, question, pairs[i][0]);
        const char *other = meaning_of(arena, question, pairs[i][1]);
        if (str_eq(one, other) != same)
            fail_msg("%s reads as %s, and %s as %s", pairs[i][0], one, pairs[i][1], other);
    }
}

static void test_one_answer_written_two_ways_is_one(void **state)
{
    static const char *const pairs[][2] = {
        {"Marie Curie", " marie  curie. "},
        {"**Lima**.", "“Lima”"},
        {"`ls -l`", "ls -l"},
        {"ÉMILE", "émile"},
        {"Москва", "москва"},
        {"True", "true"},
        {"\"Lima.\"", "Lima"},
        {"'1.5'", "1.5"},
        {"'42'", "42.0"},
        {"1,234,567", "1234567"},
        {"$1,200.50", "1200.5"},
        {"0.5", "1/2"},
        {".5", "2/4"},
        {"$\\frac{1}{2}$", "50%"},
        {"-\\dfrac{3}{4}", "−0.75"},
        {"12.5\\%", "1/8"},
        {"-0", "0"},
        {"6.02e23", "6.02 \\times 10^{23}"},
        {"1e-3", "0.001"},
        {"10{,}000", "10000"},
        {"1,500 km", "1500km"},
        {"2\\sqrt{3}", "2 sqrt(3)"},
        {"x^{2} + 1", "x^2+1"},
        {"\\frac{\\pi}{2}", "π/2"},
        {"90^\\circ", "90°"},
        {"\\boxed{\\text{yes}}", "Yes"},
        {"\\left(1, 2\\right)", "(1,2)"},
        {"['a b', 1]", "[\"a b\",1]"},
        {"(B)", "b"},
        {"Option C", "C."},
        {"B) Lima", "B"},
    };
    check_pairs(*state, "", pairs, COUNT(pairs), true);
}

static void test_what_differs_stays_apart(void **state)
{
    static const char *const pairs[][2] = {
        {"1.5", "15"},
        {"-3", "3"},
        {"[1, 2]", "[12]"},
        {"[1,234]", "[1234]"},
        {"1, 234", "1234"},
        {"1,23", "123"},
        {"0,125", "125"},
        {"1 2", "12"},
        {"50%", "50"},
        {"0.333", "1/3"},
        {"007", "7"},
        {"1.2.30", "1.2.3"},
        {"5!", "5"},
        {"5 km", "5 m"},
        {"€5", "$5"},
        {"1\\frac{1}{2}", "11/2"},
        {"\\frac{1}{2x}", "\\frac{1}{2}x"},
        {"1/0", "2/0"},
        {"\\leftarrow", "\\rightarrow"},
        {"9007199254740993", "9007199254740992"},
        {"123456789012345678901234", "123456789012345678901235"},
        {"(1, 2)", "[1, 2]"},
        {"['a b']", "['ab']"},
        {"['A']", "['a']"},
        {"['1']", "[1]"},
        {"' a'", "'a'"},

        {"E. coli", "E. faecalis"},
        {"(A) and (C)", "A"},
        {"C++", "C"},
        {"__init__", "init"},
        {"not able", "notable"},
        {"1/2/2020", "2/4/2020"},
    };
    check_pairs(*state, "", pairs, COUNT(pairs), false);
}

static void test_an_option_is_its_letter_or_its_words(void **state)
{
    static const char *const same[][2] = {{"B", "Lima"}, {"B. Lima", "b"}, {"la paz", "(C)"}};
    static const char *const apart[][2] = {{"A", "Lima"}, {"B. Quito", "B"}};
    static const char *const in_line[][2] = {{"b", "0.25"}};
    check_pairs(*state, CAPITAL, same, COUNT(same), true);
    check_pairs(*state, CAPITAL, apart, COUNT(apart), false);
    check_pairs(*state, "Two heads? (A) 1/2 (B) 1/4 (C) 1/8", in_line, COUNT(in_line), true);
}

static void test_the_stated_answer_is_found(void **state)
{
    static const char *const cases[][2] = {
        {"Six sevens.\nFinal answer: 42", "42"},
        {"Answer: 41\nNo, wait.\n**Final Answer:** 42\n\nHope that helps!", "42"},
        {"So. **Final answer: St. Louis**", "St. Louis"},
        {"## Final Answer\n\nNaCl", "NaCl"},
        {"Answer:\n```python\n[1,\n 2]\n```", "[1,\n 2]"},
        {"It is $\\boxed{\\frac{1}{2}}$, as shown.\nDone.", "\\frac{1}{2}"},
        {"Roots: \\boxed{2} and \\boxed{3}", "\\boxed{2} and \\boxed{3}"},
        {"{\"why\": \"Final answer: 3\", \"answer\": \"1848\"}", "1848"},
        {"```json\n{\"answer\": [1, true]}\n```", "[1,true]"},
        {"{\"why\": \"a \"b\": c\" d, \"answer\": \"7\"}", "7"},
        {"The form is {\"answer\": 1}.\nFinal answer: 2", "2"},
        {"Because.\n{\"kind\": \"decision\", \"position\": \"Lima\"}", "Lima"},
        {"Hm.\n<answer>mitosis</answer>", "mitosis"},
        {"By Ohm's law.\nSo the answer is 3 A.", "3 A."},
        {" Canberra\n", "Canberra"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        if (!str_eq(stated_answer(*state, cases[i][0]), cases[i][1]))
            fail_msg("%s gave %s", cases[i][0], stated_answer(*state, cases[i][0]));
}

static void test_a_reply_that_states_none_has_none(void **state)
{
    static const char *const replies[] = {
        "",
        "Final answer:",
        "Final answer: <answer>",
        "Final answer: I don't know.",
        "I cannot help with that.",
        "{\"answer\": null}",
        "{\"answer\": \"4",
        "\\boxed{4",
        "Which year do you mean?",
        "There are many views on this, and each has its merits.",
        "First add them.\nThen 12",
    };
    for (size_t i = 0; i < COUNT(replies); i++)
        if (stated_answer(*state, replies[i]))
            fail_msg("%s gave %s", replies[i], stated_answer(*state, replies[i]));
}

/* Each letter is a member's answer, and a dash is no vote. */
static void check_vote(struct arena *arena, const char *panel, size_t asked, const char *winner,
                       bool tied)
{
    struct tally tally = {0};
    for (size_t now; (now = tally_wanted(&tally, strlen(panel)));) {
        while (now--) {
            const char *vote = arena_strndup(arena, panel + tally.asked, 1);
            tally_add(&tally, *vote == '-' ? (struct ballot){0} : (struct ballot){vote, vote});
        }
    }
    assert_int_equal(tally.asked, asked);
    assert_string_equal(tally.piles[0].ballot.answer, winner);
    assert_int_equal(tally_is_tied(&tally), tied);
}

static void test_a_vote_goes_on_until_a_lead_of_two(void **state)
{
    check_vote(*state, "aabbb", 2, "a", false);
    check_vote(*state, "abbba", 4, "b", false);
    check_vote(*state, "a-ab", 3, "a", false);
    check_vote(*state, "abba", 4, "a", true);
    check_vote(*state, "-cba", 4, "c", true);
    check_vote(*state, "a", 1, "a", false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(test_one_answer_written_two_ways_is_one),
        arena_test(test_what_differs_stays_apart),
        arena_test(test_an_option_is_its_letter_or_its_words),
        arena_test(test_the_stated_answer_is_found),
        arena_test(test_a_reply_that_states_none_has_none),
        arena_test(test_a_vote_goes_on_until_a_lead_of_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
