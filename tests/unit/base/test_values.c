#include "base/hash.h"
#include "base/money.h"
#include "base/str.h"
#include "unit.h"

static void amounts_show_the_digits_that_matter(void **state)
{
    assert_string_equal(money_format(*state, money_from_usd(5)), "$5.00");
    assert_string_equal(money_format(*state, money_from_usd(0.999)), "$1.00");
    assert_string_equal(money_format(*state, money_from_usd(0.05)), "$0.05");
    assert_string_equal(money_format(*state, money_from_usd(0.00423)), "$0.0042");
    assert_int_equal(money_from_usd(-1), 0);
    assert_int_equal(money_from_usd(1e300), MONEY_MAX);
}

static void numbers_are_read_whole_or_not_at_all(void **state)
{
    (void)state;
    double number = 0;
    assert_true(str_to_number(" 2e1 ", &number) && number == 20);
    assert_true(str_to_number(".5", &number) && number == 0.5);
    const char *bad[] = {"", "5 dollars", "1,5", "nan", "1e999", "0x10"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_false(str_to_number(bad[i], &number));
}

static void suggestions_are_near_and_few(void **state)
{
    const char *names[] = {"max_run_usd", "models", "prompt", NULL};
    assert_string_equal(str_suggest(*state, "promtp", names), " Did you mean prompt?");
    assert_string_equal(str_suggest(*state, "Max-Run-USD", names), " Did you mean max_run_usd?");
    assert_string_equal(str_suggest(*state, "banana", names), "");
}

static void an_excerpt_is_one_line_cut_between_characters(void **state)
{
    assert_string_equal(str_excerpt(*state, " a\n\n b ", 10), "a b");
    assert_string_equal(str_excerpt(*state, "ééééé", 8), "éé…");
}

/* Stored runs find their calls by these values, so a change here would break resuming. */
static void hashes_and_shuffles_never_change(void **state)
{
    (void)state;
    assert_int_equal(hash_text(HASH_START, "a"), UINT64_C(0x089BE207B544F1E4));
    size_t order[5];
    hash_shuffle(1, order, COUNT(order));
    assert_memory_equal(order, ((size_t[]){2, 4, 0, 3, 1}), sizeof order);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(amounts_show_the_digits_that_matter),
        arena_test(numbers_are_read_whole_or_not_at_all),
        arena_test(suggestions_are_near_and_few),
        arena_test(an_excerpt_is_one_line_cut_between_characters),
        arena_test(hashes_and_shuffles_never_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
