#include "methods/structured.h"

#include "base/lenient.h"
#include "base/str.h"
#include "base/template.h"

static struct reading read_reply(struct arena *arena, const struct answer *answer,
                                 bool (*fits)(const json_t *))
{
    struct found_json found = lenient_find(arena, answer->text, fits);
    const char *rest =
        arena_printf(arena, "%.*s%s", (int)found.start, answer->text, answer->text + found.end);
    return (struct reading){answer, found.object, str_trim(arena, rest)};
}

static const struct answer *ask_again(struct run *run, const struct request *first)
{
    struct arena *arena = run_arena(run);
    struct request *request = arena_alloc(arena, sizeof *request);
    *request = *first;
    request->role = arena_printf(arena, "%s-again", first->role);
    request->planned = 0;
    request->prompt = prompt_copy(arena, &first->prompt);
    prompt_add(arena, &request->prompt,
               arena_printf(arena, "\n\n%s", template_fill(arena, "structured-again", NULL)));
    return run_start(run, request);
}

struct reading *structured_ask(struct run *run, const struct request *requests, size_t count,
                               bool (*fits)(const json_t *object))
{
    struct arena *arena = run_arena(run);
    struct reading *readings = arena_array(arena, count, sizeof *readings);
    const struct answer **awaited = arena_array(arena, count, sizeof *awaited);
    for (size_t i = 0; i < count; i++)
        awaited[i] = readings[i].answer = run_start(run, &requests[i]);

    for (const struct answer *answer; (answer = run_wait_any(run));) {
        for (size_t i = 0; i < count && answer_is_usable(answer); i++) {
            if (awaited[i] != answer)
                continue;
            readings[i] = read_reply(arena, answer, fits);
            if (!readings[i].object && answer->request == &requests[i])
                awaited[i] = ask_again(run, &requests[i]);
        }
    }
    return readings;
}
