/* JSON as models write it, and as providers send it. */
#include "base/lenient.h"
#include "fuzz.h"

static bool has_answer(const json_t *object)
{
    return json_object_get(object, "answer") != NULL;
}

static void check_found(struct arena *arena, const char *text, struct found_json found)
{
    require(has_answer(found.object));
    require(found.start < found.end && found.end <= strlen(text));
    require(fuzz_is_text(arena_strndup(arena, text + found.start, found.end - found.start)));
    require(fuzz_is_text(js_dump(arena, found.object)));
}

/* Forgiveness never changes the meaning of what needs none, whatever prose is around it. */
static void check_strict(struct arena *arena, const json_t *value)
{
    const char *dumped = js_dump(arena, value);
    require(fuzz_is_text(dumped) && js_size(value) == strlen(dumped));
    const json_t *again = js_read(arena, dumped);
    require(again);
    if (!has_answer(again))
        return;
    const char *reply = arena_printf(arena, "It's {so}:\n```json\n%s\n```\nThat is all.", dumped);
    require(json_equal(lenient_find(arena, reply, has_answer).object, again));
}

void fuzz_one(struct input *input)
{
    struct found_json found = lenient_find(input->arena, input->text, has_answer);
    if (found.object)
        check_found(input->arena, input->text, found);

    struct error err;
    const json_t *value = js_own(input->arena, js_parse(input->bytes, input->length, &err));
    if (value)
        check_strict(input->arena, value);
    else
        require(fuzz_is_text(err.message));
}
