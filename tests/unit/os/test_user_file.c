#include "unit.h"

#include <stdlib.h>

#include "os/file.h"
#include "os/path.h"
#include "os/user_file.h"

static void test_a_file_that_changed_since_it_was_read_is_not_replaced(void **state)
{
    char folder[] = "/tmp/consult-user-file-XXXXXX";
    assert_non_null(mkdtemp(folder));
    const char *path = path_join(*state, folder, "settings");
    struct error err;
    struct user_file absent, first, second;

    assert_int_equal(user_file_read(*state, path, KIB, &absent, &err), 0);
    assert_int_equal(file_write(path, "one", 3, &err), 0);
    assert_int_equal(user_file_replace(*state, &absent, "ours", 4, &err), USER_FILE_CHANGED);

    assert_int_equal(user_file_read(*state, path, KIB, &first, &err), 0);
    assert_int_equal(file_write(path, "two", 3, &err), 0);
    assert_int_equal(user_file_replace(*state, &first, "ours", 4, &err), USER_FILE_CHANGED);
    assert_int_equal(user_file_replace(*state, &first, NULL, 0, &err), USER_FILE_CHANGED);
    assert_string_equal(file_read_text(*state, path, KIB, &err), "two");

    assert_int_equal(user_file_read(*state, path, KIB, &second, &err), 0);
    assert_int_equal(user_file_replace(*state, &second, "ours", 4, &err), 0);
    assert_string_equal(file_read_text(*state, path, KIB, &err), "ours");

    user_file_discard(path);
    user_file_discard_folder(folder);
    assert_false(file_exists(folder)); /* so no temporary file was left in it */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(test_a_file_that_changed_since_it_was_read_is_not_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
