#include "unit.h"

#include "methods/review/merge.h"

#define ITEM "{\"file\": \"a.c\", \"line\": 3, \"problem\": \"Wrong.\"}"

static void replies_are_read_leniently_but_never_as_clean(void **state)
{
    static const struct {
        const char *reply;
        size_t count;
        bool is_whole;
    } cases[] = {
        {"{\"findings\": []}", 0, true},
        {"```json\n[]\n```", 0, true},
        {"Here:\n```json\n{\"findings\": [" ITEM ",]}\n```\nThat is all.", 1, true},
        {"[" ITEM ", " ITEM "]", 2, true},
        {"{review: {Findings: [{path: 'a.c', Description: 'Two\nlines'}]}}", 1, true},
        {"{\"findings\": [" ITEM ", 7, {\"file\": \"b.c\"}]}", 1, false},
        {"{\"findings\": [" ITEM ", " ITEM ", {\"file\": \"b", 2, false},
        {ITEM "\nOtherwise {\"findings\": []}", 1, false},
        {"{\"findings\": [" ITEM "]}\nWith none I would say {\"findings\": []}", 1, false},
        {"{\"findings\": [{\"file\": \"<path>\", \"problem\": \"<what>\"}]}", 0, false},
        {"{\"findings\": \"several\"}", 0, false},
        {"Looks good to me.", 0, false},
        {"```", 0, false},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct findings reading = findings_read(*state, cases[i].reply);
        if (reading.count != cases[i].count || reading.is_whole != cases[i].is_whole)
            fail_msg("%s gave %zu, whole %d", cases[i].reply, reading.count, reading.is_whole);
    }
}

struct claim {
    int line;
    const char *code, *problem, *fix;
};

static size_t groups_of(struct arena *arena, const struct claim pair[2], const char *second)
{
    struct finding findings[2];
    for (size_t i = 0; i < 2; i++)
        findings[i] = (struct finding){.reviewer = i ? second : "ada",
                                       .file = "a.c",
                                       .kind = "",
                                       .line = pair[i].line,
                                       .code = pair[i].code,
                                       .problem = pair[i].problem,
                                       .fix = pair[i].fix};
    return json_array_size(js_own(arena, merge_findings(arena, findings, 2)));
}

#define QUERY "db.run(\"SELECT * FROM users WHERE name = '\" + name + \"'\")[0]"
#define MEAN "return sum(scores) / len(scores)"
#define OPEN "fread(buffer, 1, size, fopen(path, \"r\"));"

static void one_fault_in_other_words_is_one_finding(void **state)
{
    static const struct claim pairs[][2] = {
        {{9, QUERY, "SQL injection through name.", "Bind it."},
         {9, QUERY, "User input is concatenated, unescaped, into the query.",
          "Use a placeholder."}},
        {{9, MEAN, "Raises ZeroDivisionError with no scores.", "Return 0 first."},
         {9, "len(scores)", "An empty list divides by zero.", "Guard against it."}},
        {{9, MEAN, "Crashes when the list is empty.", "Check for an empty list."},
         {9, MEAN, "Empty input raises an exception.", "Return early if it is empty."}},
        {{9, "p = malloc(n);", "The allocation may give NULL.", "Test it."},
         {11, "p[0] = 1;", "Null dereference if malloc fails.", "Test the pointer."}},
        {{9, "if (now < expiry)", "The comparison is reversed: live tokens are refused.", ""},
         {9, "if (now < expiry)", "Inverted test lets stale sessions in.", ""}},
        {{9, "total -= tax;", "Tax is subtracted, so customers are undercharged.", "Use +=."},
         {9, "total -= tax;", "Subtracting the tax makes each invoice too low.", "Add it."}},
    };
    for (size_t i = 0; i < COUNT(pairs); i++) {
        if (groups_of(*state, pairs[i], "bo") != 1)
            fail_msg("Kept apart: %s", pairs[i][0].problem);
        assert_int_equal(groups_of(*state, pairs[i], "ada"), 2);
    }
}

static void two_faults_in_one_place_stay_apart(void **state)
{
    static const struct claim pairs[][2] = {
        {{9, QUERY, "SQL injection through name in the users query.", "Bind name."},
         {9, QUERY, "IndexError if the users query has no row for name.", "Check the result."}},
        {{9, OPEN, "fopen may return NULL, which is passed to fread.", "Check the file."},
         {9, OPEN, "The file from fopen is never closed after fread.", "Close the file."}},
        {{9, MEAN, "Divides by zero when scores is empty.", "Return 0."},
         {9, MEAN, "The mean of scores ignores the weights.", "Multiply by each weight."}},
        {{9, "use(user->name);", "user may be NULL here.", "Check for NULL."},
         {11, "save(order->id);", "order may be NULL here.", "Check for NULL."}},
        {{9, OPEN, "The file leaks.", ""}, {19, OPEN, "The file leaks.", ""}},
    };
    for (size_t i = 0; i < COUNT(pairs); i++)
        if (groups_of(*state, pairs[i], "bo") != 2)
            fail_msg("Merged: %s", pairs[i][0].problem);
}

static void an_invented_finding_cannot_raise_a_real_one(void **state)
{
    struct finding real = {"ada", 3, "a.c", "", "", "", "The file leaks.", 9, NULL};
    struct finding invented = {"bo", 0, "a.c", "", "x", "", "The file leaks.", 9, "not there"};
    json_t *merged = js_own(*state, merge_findings(*state, (struct finding[]){invented, real}, 2));
    assert_string_equal(js_str(merged, "0.severity"), "low");
    assert_string_equal(js_str(merged, "0.also.0.severity"), "critical");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(replies_are_read_leniently_but_never_as_clean),
        arena_test(one_fault_in_other_words_is_one_finding),
        arena_test(two_faults_in_one_place_stay_apart),
        arena_test(an_invented_finding_cannot_raise_a_real_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
