#include "base/base64.h"
#include "unit.h"

static void matches_the_standards_examples(void **state)
{
    static const char *const encoded[] = {"",         "Zg==",     "Zm8=",    "Zm9v",
                                          "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (size_t i = 0; i < COUNT(encoded); i++) {
        size_t length;
        assert_string_equal(base64_encode(*state, "foobar", i), encoded[i]);
        assert_memory_equal(base64_decode(*state, encoded[i], &length), "foobar", i);
        assert_int_equal(length, i);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {arena_test(matches_the_standards_examples)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
