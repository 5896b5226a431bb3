#include "unit.h"

#include "methods/eval/stats.h"

static void test_wilson_intervals_match_published_ones(void **state)
{
    (void)state;
    /* Newcombe, Statistics in Medicine 17 (1998), page 857 onwards. */
    assert_float_equal(stats_wilson(81, 263).low, 0.2553, 1e-4);
    assert_float_equal(stats_wilson(81, 263).high, 0.3662, 1e-4);
    assert_float_equal(stats_wilson(0, 20).low, 0, 1e-9);
    assert_float_equal(stats_wilson(0, 20).high, 0.1611, 1e-4);
}

static void test_the_paired_test_is_the_binomial_tail(void **state)
{
    (void)state;
    assert_float_equal(stats_p_value((struct duel){0, 0, 10}), 1, 1e-9);
    assert_float_equal(stats_p_value((struct duel){0, 6, 10}), 2.0 / 64, 1e-7);
    assert_float_equal(stats_p_value((struct duel){8, 2, 10}), 2.0 * 56 / 1024, 1e-7);
    assert_float_equal(stats_p_value((struct duel){2450, 2550, 5000}), 0.1615, 1e-3);
}

static void test_a_gap_narrows_with_more_questions(void **state)
{
    (void)state;
    assert_float_equal(stats_worst_gap((struct duel){0, 0, 8}), 0.196, 1e-3);
    assert_float_equal(stats_worst_gap((struct duel){0, 0, 98}), 0.0196, 1e-4);
    assert_true(stats_worst_gap((struct duel){20, 0, 100}) < 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_wilson_intervals_match_published_ones),
        cmocka_unit_test(test_the_paired_test_is_the_binomial_tail),
        cmocka_unit_test(test_a_gap_narrows_with_more_questions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
