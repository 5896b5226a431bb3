/* vote: two members answer, and more only while there is no clear winner. */
#include "base/str.h"
#include "engine/budget.h"
#include "methods/manifest.h"
#include "methods/question.h"
#include "methods/vote/tally.h"

/* Members are asked in order, so the seats and ballots are those of the panel's first few. */
struct poll {
    struct answers answers;
    struct ballot ballots[PANEL_LIMIT];
    struct tally tally;
    const char *out_of_money; /* why the next member was not asked, or NULL */
};

static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    return answers_seat(setup, panel_seat(setup->catalog, setup->args, err), inputs, err);
}

/* It is all one step: no prompt is built on an answer, so a resume may retry any that failed. */
static void take_poll(struct run *run, const char *question, struct request *requests,
                      size_t members, struct poll *poll)
{
    for (size_t now; !run_is_halted(run) && (now = tally_wanted(&poll->tally, members));) {
        struct request *next = requests + poll->tally.asked;
        const char *reason;
        if (poll->tally.asked && !run_can_go_on(run, next, now, now, &reason)) {
            poll->out_of_money = reason;
            return;
        }
        run_share(run, next, now, now);
        struct answer **answers = run_ask_all(run, next, now);
        for (size_t i = 0; i < now; i++) {
            size_t place = poll->answers.count++;
            poll->answers.seats[place] = (struct seat){.who = next[i].who, .answer = answers[i]};
            poll->answers.usable += answer_is_usable(answers[i]);
            poll->ballots[place] = ballot_read(run_arena(run), question, answers[i]);
            tally_add(&poll->tally, poll->ballots[place]);
        }
    }
}

static void describe_votes(const struct poll *poll, json_t *outcome)
{
    const struct tally *tally = &poll->tally;
    js_set_str(outcome, "answer", tally->piles[0].ballot.answer);
    json_t *votes = js_set(outcome, "votes", json_array());
    for (const struct pile *pile = tally->piles; pile < tally->piles + tally->pile_count; pile++) {
        json_t *entry = js_push(votes, json_object());
        js_set_str(entry, "answer", pile->ballot.answer);
        js_set_int(entry, "count", (int64_t)pile->votes);
        json_t *members = js_set(entry, "members", json_array());
        for (size_t i = 0; i < tally->asked; i++)
            if (str_eq(poll->ballots[i].meaning, pile->ballot.meaning))
                js_push(members, js_text(poll->answers.seats[i].who->slug));
    }
    int64_t calls = 0;
    for (size_t i = 0; i < tally->asked; i++) {
        const struct answer *answer = poll->answers.seats[i].answer;
        calls += answer->ending == ENDING_FINISHED || answer->was_sent;
    }
    js_set_int(outcome, "calls", calls);
    js_set_bool(outcome, "unanimous", tally->pile_count == 1 && tally->votes > 1);
    js_set_bool(outcome, "tied", tally_is_tied(tally));
}

static bool winner_is_one_model(const struct poll *poll)
{
    const struct pile *winner = poll->tally.piles;
    const struct seat *seats = poll->answers.seats;
    for (size_t i = 0; i < poll->tally.asked; i++)
        if (str_eq(poll->ballots[i].meaning, winner->ballot.meaning) &&
            !str_eq(seats[i].who->identity, seats[winner->first].who->identity))
            return false;
    return true;
}

/* Why the winner is weaker than it looks, where the manifest's own notice would not say. */
static const char *caution(struct arena *arena, const struct poll *poll)
{
    const struct pile *winner = poll->tally.piles;
    if (tally_is_tied(&poll->tally))
        return arena_printf(arena,
                            "The vote is tied, so this answer wins only because %s comes earlier "
                            "on the panel.",
                            poll->answers.seats[winner->first].who->slug);
    if (poll->tally.votes == 1 && poll->answers.usable > 1)
        return "This is one vote, not a consensus.";
    if (winner->votes > 1 && winner_is_one_model(poll) && answers_models(&poll->answers) > 1)
        return arena_printf(arena, "The winning votes are all from one model, asked %zu times.",
                            winner->votes);
    return NULL;
}

static void note_shortfalls(struct run *run, const struct poll *poll)
{
    struct arena *arena = run_arena(run);
    if (poll->out_of_money)
        run_shortfall(run, arena_printf(arena, "The vote stopped before it was settled: %s",
                                        poll->out_of_money));
    struct buf names = {0};
    for (size_t i = 0; i < poll->tally.asked; i++) {
        const struct seat *seat = &poll->answers.seats[i];
        if (!answer_is_usable(seat->answer) || poll->ballots[i].answer)
            continue;
        buf_separate(&names, ", ");
        buf_printf(&names, "%s (%s)", seat->who->slug,
                   seat->answer->status == STATUS_TRUNCATED ? "cut off" : "no answer to read");
    }
    if (names.length)
        run_shortfall(run, arena_printf(arena, "%sNo vote from %s.",
                                        poll->tally.votes ? "" : "Nobody voted. ",
                                        buf_finish(&names, arena)));
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    const struct panel *panel = panel_from_json(arena, js_at(inputs, "panel"));
    struct request *requests = arena_array(arena, panel->count, sizeof *requests);
    for (size_t i = 0; i < panel->count; i++)
        requests[i] = ballot_request(arena, inputs, panel->members[i]);

    struct poll *poll = arena_alloc(arena, sizeof *poll);
    if (!run_afford(run, requests, tally_wanted(&poll->tally, panel->count))) {
        describe_votes(poll, outcome);
        manifest_describe_inputs(run, inputs, outcome);
        return 0;
    }
    take_poll(run, js_str_or(inputs, "prompt", ""), requests, panel->count, poll);

    const char *first = caution(arena, poll);
    const char *rest = manifest_notice(arena, &poll->answers, js_at(inputs, "left_out"));
    const char *notice = str_trim(arena, arena_printf(arena, "%s %s", first ? first : "", rest));
    js_set_optional(outcome, "notice", *notice ? notice : NULL);
    describe_votes(poll, outcome);
    note_shortfalls(run, poll);

    json_t *report = js_own(arena, json_object());
    int status = manifest_report(run, inputs, &poll->answers, report, err);
    json_object_update_missing(outcome, report);
    return status;
}

const struct op op_vote = {
    .name = "vote",
    .title = "Vote",
    .group = "panels",
    .summary = "Have models vote on a question with one short answer",
    .description = "For a question with one short answer (a number, name or option): asks two "
                   "models, and more only if they differ. For open questions use consult.",
    .params = PARAMS(&param_prompt, &param_attachments, &param_tier, &param_models, &param_effort,
                     &param_max_output_tokens, DOCUMENT_PARAMS, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &(const struct method){resolve, execute},
};
