#include "methods/eval/sheet.h"

#include "engine/budget.h"
#include "methods/vote/meaning.h"

enum {
    QUESTIONS_IN_FLIGHT = 8
};

struct flight {
    size_t started, finished; /* questions */
    money at_stake;           /* the most that those in flight can cost */
    money spent;     /* by the calls that have ended: the run's own figure counts reservations */
    int64_t longest; /* reply so far, in tokens */
};

struct sheet *sheet_new(struct arena *arena, const json_t *inputs)
{
    struct sheet *sheet = arena_alloc(arena, sizeof *sheet);
    sheet->panel = panel_from_json(arena, js_at(inputs, "models"));
    sheet->count = json_array_size(js_at(inputs, "questions"));
    size_t models = sheet->panel->count;
    sheet->rows = arena_array(arena, sheet->count, sizeof *sheet->rows);
    sheet->requests = arena_array(arena, sheet->count * models, sizeof *sheet->requests);

    json_t *asked = js_own(arena, json_copy((json_t *)inputs));
    js_each (question, js_at(inputs, "questions")) {
        struct row *row = &sheet->rows[question_index];
        row->question = js_str_or(question, "prompt", "");
        row->expected = meaning_of(arena, row->question, js_str_or(question, "expected", ""));
        row->requests = sheet->requests + question_index * models;
        row->answers = arena_array(arena, models, sizeof *row->answers);
        row->ballots = arena_array(arena, models, sizeof *row->ballots);
        js_copy(asked, question, "prompt");
        for (size_t i = 0; i < models; i++) {
            const struct panellist *who = sheet->panel->members[i];
            row->requests[i] = ballot_request(arena, asked, who);
            row->requests[i].slug = arena_printf(arena, "%s-q%zu", who->slug, question_index + 1);
        }
    }
    return sheet;
}

static money worst_cost(const struct row *row, size_t models)
{
    money total = 0;
    for (const struct request *each = row->requests; each < row->requests + models; each++)
        total += budget_worst((struct load){.who = each->who, .bytes = prompt_bytes(&each->prompt)},
                              budget_wanted(each));
    return total;
}

/* Whether the cap has lowered an output limit so far that the reply might well be cut off. */
static bool is_cramped(const struct row *row, size_t models, int64_t longest)
{
    for (const struct request *each = row->requests; each < row->requests + models; each++)
        if (each->share && each->share < MIN(budget_wanted(each), 2 * longest))
            return true;
    return false;
}

/* Near the cap, questions go one at a time, so that it cannot leave several of them half asked. */
static bool may_start(struct run *run, struct sheet *sheet, const struct flight *flight)
{
    size_t flying = flight->started - flight->finished, models = sheet->panel->count;
    if (flight->started == sheet->count || flying == QUESTIONS_IN_FLIGHT || sheet->stopped_by ||
        run_is_halted(run))
        return false;
    struct row *row = &sheet->rows[flight->started];
    money left;
    const char *reason = NULL;
    struct error ignored; /* run_can_go_on() meets the same fault, and reports it */
    if (run_money_left(run, &left, &reason, &ignored) == 0 &&
        flight->at_stake + worst_cost(row, models) <= left)
        return true;
    if (flying)
        return false;
    run_share(run, row->requests, models, models);
    if (is_cramped(row, models, flight->longest) ||
        !run_can_go_on(run, row->requests, models, models, &reason))
        sheet->stopped_by = reason;
    return !sheet->stopped_by;
}

static bool is_whole(const struct row *row, size_t models)
{
    for (size_t i = 0; i < models; i++)
        if (!row->answers[i])
            return false;
    return true;
}

/* A call that was not made, or that the cap cut off, says nothing of its model. */
static bool was_fair(const struct answer *answer)
{
    return answer && answer->ending == ENDING_FINISHED &&
           !(answer_is_usable(answer) && answer->error);
}

static void take(struct run *run, struct sheet *sheet, struct flight *flight,
                 const struct answer *answer)
{
    size_t models = MAX(sheet->panel->count, 1),
           index = (size_t)(answer->request - sheet->requests);
    struct row *row = &sheet->rows[index / models];
    row->answers[index % models] = answer;
    row->ballots[index % models] = ballot_read(run_arena(run), row->question, answer);
    flight->spent += answer->cost;
    flight->longest = MAX(flight->longest, answer->tokens_out);
    if (answer->ending == ENDING_SKIPPED && !sheet->stopped_by)
        sheet->stopped_by = answer->error;
    if (!is_whole(row, models))
        return;
    flight->finished++;
    flight->at_stake -= worst_cost(row, models);
    if (!run_is_halted(run))
        run_progress(run, flight->finished, sheet->count,
                     arena_printf(run_arena(run), "%zu of %zu questions, %s", flight->finished,
                                  sheet->count, money_format(run_arena(run), flight->spent)));
}

static void keep_fair_rows(struct sheet *sheet)
{
    size_t kept = 0;
    for (const struct row *row = sheet->rows; row < sheet->rows + sheet->count; row++) {
        size_t fair = 0;
        while (fair < sheet->panel->count && was_fair(row->answers[fair]))
            fair++;
        if (fair == sheet->panel->count)
            sheet->rows[kept++] = *row;
    }
    sheet->count = kept;
}

void sheet_fill(struct run *run, struct sheet *sheet)
{
    struct flight flight = {0};
    run_progress(run, 0, sheet->count,
                 arena_printf(run_arena(run), "0 of %zu questions", sheet->count));
    for (;;) {
        while (may_start(run, sheet, &flight)) {
            const struct row *row = &sheet->rows[flight.started++];
            flight.at_stake += worst_cost(row, sheet->panel->count);
            for (size_t i = 0; i < sheet->panel->count; i++)
                run_start(run, &row->requests[i]);
        }
        const struct answer *answer = run_wait_any(run);
        if (!answer)
            break;
        take(run, sheet, &flight, answer);
    }
    keep_fair_rows(sheet);
}
