#include "methods/vote/ballot.h"

#include "base/template.h"
#include "methods/answers.h"
#include "methods/question.h"
#include "methods/vote/meaning.h"
#include "methods/vote/stated.h"

struct request ballot_request(struct arena *arena, const json_t *inputs,
                              const struct panellist *who)
{
    struct request request = question_request(arena, inputs, who, ROLE_MEMBER);
    prompt_add(arena, &request.prompt, template_fill(arena, "vote", "stance", who->brief, NULL));
    question_invite_reading(arena, &request);
    return request;
}

struct ballot ballot_read(struct arena *arena, const char *question, const struct answer *answer)
{
    struct ballot ballot = {0};
    if (!answer_is_usable(answer) || answer->status == STATUS_TRUNCATED)
        return ballot;
    /* Reading makes many copies, and an evaluation reads thousands of replies. */
    struct arena *scratch = arena_new();
    ballot.answer = arena_strdup(arena, stated_answer(scratch, answer->text));
    if (ballot.answer)
        ballot.meaning = arena_strdup(arena, meaning_of(scratch, question, ballot.answer));
    arena_free(scratch);
    return ballot;
}
