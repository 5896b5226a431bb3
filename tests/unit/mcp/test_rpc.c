#include "mcp/rpc.h"

#include "base/str.h"
#include "unit.h"

/* The id as JSON, or "none". `message` has single quotes, and arrives a byte at a time. */
static const char *id_of(struct arena *arena, const char *message)
{
    struct rpc_id_finder finder = {0};
    for (const char *byte = str_replace(arena, message, "'", "\""); *byte; byte++)
        rpc_find_id(&finder, byte, 1);
    return rpc_is_id(js_own(arena, finder.id)) ? js_dump(arena, finder.id) : "none";
}

static void an_id_is_found_wherever_it_comes(void **state)
{
    assert_string_equal(id_of(*state, "{'id':12,'params':{'cut"), "12");
    assert_string_equal(id_of(*state, "{'params':[[{}]], 'id' : 'a, b}' }"), "\"a, b}\"");
    assert_string_equal(id_of(*state, "{'path':'C:\\\\','id':-3}"), "-3");
}

static void look_alikes_are_passed_over(void **state)
{
    assert_string_equal(id_of(*state, "{'params':{'a':0,'id':1},'id':2}"), "2");
    assert_string_equal(id_of(*state, "{'text':'\\',\\'id\\':1,','id':2}"), "2");
    assert_string_equal(id_of(*state, "[{'id':1}]"), "none");
    assert_string_equal(id_of(*state, "{'id':[1]}"), "none");
    assert_string_equal(id_of(*state, "{'id':12"), "none");
    assert_string_equal(id_of(*state, "}]'id':1,"), "none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(an_id_is_found_wherever_it_comes),
        arena_test(look_alikes_are_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
