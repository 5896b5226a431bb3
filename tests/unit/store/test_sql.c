/* Running statements, on a database in memory. */
#include "unit.h"

#include "store/sql.h"

static void a_number_is_the_first_rows_or_zero(void **state)
{
    (void)state;
    struct store store = {0};
    struct error err;
    int64_t number;
    assert_int_equal(sqlite3_open(":memory:", &store.db), SQLITE_OK);

    assert_int_equal(sql_number(&store, "VALUES (7), (8)", NULL, &number, &err), 0);
    assert_int_equal(number, 7);
    assert_int_equal(sql_number(&store, "SELECT 7 WHERE 0", NULL, &number, &err), 0);
    assert_int_equal(number, 0);

    sql_forget_prepared(&store);
    sqlite3_close(store.db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_number_is_the_first_rows_or_zero)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
