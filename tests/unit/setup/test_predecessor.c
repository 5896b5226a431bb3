#include "unit.h"

#include "base/str.h"
#include "setup/predecessor.h"

static const char *tool_of(struct arena *arena, const char *words)
{
    const char *tool = predecessor_of_command(arena, str_split(arena, words, '|'));
    return tool ? tool : "none";
}

static void test_each_tool_is_known_however_it_is_started(void **state)
{
    static const char *const cases[][2] = {
        {"/u/bin/uvx|--from|consult-mcp-server[mcp]|consult-mcp", "consult-mcp-server"},
        {"uvx|--python|3.12|--from=consult-mcp-server==0.5.0|consult-mcp", "consult-mcp-server"},
        {"python3|-m|consult.mcp", "consult-mcp-server"},
        {"docker|run|-i|--rm|-e|A_KEY|ghcr.io/x/consult-mcp-server:latest", "consult-mcp-server"},
        {"/bin/npx|-y|consult-mcp@latest|serve", "consult-mcp"},
        {"node|/lib/node_modules/consult-mcp/dist/cli.js|serve", "consult-mcp"},
        {"npx|-y|ai-consultation-mcp", "ai-consultation-mcp"},
        {"bash|-lc|A=1 exec npx delphi-mcp", "delphi-mcp"},
        {"/usr/local/bin/delphi-mcp", "delphi-mcp"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(tool_of(*state, cases[i][0]), cases[i][1]);
}

static void test_a_like_name_or_a_mention_is_not_enough(void **state)
{
    static const char *const cases[] = {
        "",
        "npx|-y|claude-consult-mcp",
        "npx|-y|@someone/consult-mcp",
        "npx|-y|@modelcontextprotocol/server-filesystem|/src/consult-mcp",
        "uvx|mcp-server-git|--repository|/src/delphi-mcp",
        "docker|run|-v|/src/consult-mcp:/work|mcp/git",
        "/src/consult-mcp/.venv/bin/python|-m|other",
        "/src/consult-mcp/.venv/bin/other-server",
        "/src/consult-mcp/node_modules/.bin/other-server",
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(tool_of(*state, cases[i]), "none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(test_each_tool_is_known_however_it_is_started),
        arena_test(test_a_like_name_or_a_mention_is_not_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
