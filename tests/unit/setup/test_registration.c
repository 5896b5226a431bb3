#include "unit.h"

#include <stdlib.h>

#include "base/str.h"
#include "os/companion.h"
#include "os/file.h"
#include "os/path.h"
#include "os/user_file.h"
#include "setup/host.h"
#include "setup/registration.h"

/* A throw-away user, whose only host is Gemini CLI with these servers. */
static const json_t *report_on(struct arena *arena, const char *servers)
{
    char home[] = "/tmp/consult-registration-XXXXXX";
    assert_non_null(mkdtemp(home));
    setenv("HOME", home, 1);
    setenv("PATH", home, 1);
    unsetenv("XDG_CONFIG_HOME");
    for (const struct host *host = hosts; host->name; host++)
        if (host->places[0].variable)
            unsetenv(host->places[0].variable);

    struct error err;
    struct catalog *catalog = catalog_built_in(arena, path_join(arena, home, ".consult"));
    const char *program = js_str(registration_snippet(catalog), "mcpServers.consult.command");
    const char *text = arena_printf(arena, "{\"mcpServers\": {%s}}", servers);
    text = str_replace(arena, str_replace(arena, text, "'", "\""), "PROGRAM", program);
    const char *folder = path_join(arena, home, ".gemini");
    const char *path = path_join(arena, folder, "settings.json");
    assert_int_equal(file_make_folder(folder, &err), 0);
    assert_int_equal(file_write(path, text, strlen(text), &err), 0);

    const json_t *report = registration_report(catalog);
    user_file_discard(path);
    user_file_discard_folder(folder);
    user_file_discard_folder(home);
    assert_false(file_exists(home)); /* so the report wrote nothing */
    assert_int_equal(json_array_size(report), 1);
    return json_array_get(report, 0);
}

static void test_each_state_has_its_cause(void **state)
{
    static const char *const cases[][3] = {
        {"'consult': {'command': 'PROGRAM', 'args': ['serve', '--wait=9'], 'timeout': 10000}",
         "registered", "none"},
        {"'consult': {'command': 'PROGRAM', 'args': ['serve', '--wait=9'], 'timeout': 10000, "
         "'disabled': true}",
         "stale", "switched off"},
        {"", "absent", "Run `consult install gemini`."},
        {"'consult': {'command': 'PROGRAM', 'args': ['serve']}", "stale", "out of date"},
        {"'consult': {'command': '/gone/consult', 'args': ['serve']}", "stale", "which is gone"},
        {"'consult': {'command': 'consult', 'args': ['serve']}", "stale", "relies on PATH"},
        {"'consult': {'command': 'npx', 'args': ['consult-mcp']}", "foreign", "--replace"},
        {"'consult': {'url': 'http://127.0.0.1:1'}", "foreign", "another program"},
        {"'consult'", "unreadable", "~/.gemini/settings.json: line 1"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const json_t *row = report_on(*state, cases[i][0]);
        assert_string_equal(js_str(row, "state"), cases[i][1]);
        assert_contains(js_str_or(row, "problem", "none"), cases[i][2]);
        assert_string_equal(js_str(row, "file"), "~/.gemini/settings.json");
    }
}

static void test_each_older_tool_is_named_once(void **state)
{
    const json_t *row = report_on(*state, "'a': {'command': 'delphi-mcp'}, 'b': {'command': 'x'}, "
                                          "'c': {'command': 'npx', 'args': ['delphi-mcp']}");
    assert_string_equal(js_dump(*state, js_at(row, "others")), "[\"delphi-mcp\"]");
}

int main(void)
{
    companion_declare_self(); /* this program stands for consult in the entries */
    const struct CMUnitTest tests[] = {
        arena_test(test_each_state_has_its_cause),
        arena_test(test_each_older_tool_is_named_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
