#include "engine/journal.h"

#include "base/hash.h"
#include "base/str.h"
#include "base/utf8.h"
#include "engine/budget.h"
#include "engine/reserve.h"

/* A draft is rewritten whole at every tick, so a runaway stream stops being copied. */
#define DRAFT_LIMIT (256 * KIB)

struct call_record journal_identify(const struct run *run, const struct request *request)
{
    uint64_t hash = hash_text(hash_text(HASH_START, request->who->id), request->effort);
    if (budget_offers_search(request))
        hash = hash_text(hash, "search");
    return (struct call_record){
        .step = run->step,
        .role = request->role,
        .slug = request->slug,
        .prompt_hash = (int64_t)(prompt_hash(&request->prompt, hash) >> 1),
        .model_id = request->who->id,
    };
}

const struct call_record *journal_earlier(const struct run *run, const struct call_record *identity)
{
    for (size_t i = 0; i < run->journal.count; i++) {
        const struct call_record *record = &run->journal.list[i];
        if (record->step == identity->step && record->prompt_hash == identity->prompt_hash &&
            str_eq(record->role, identity->role) && str_eq(record->slug, identity->slug))
            return record;
    }
    return NULL;
}

const struct call_record *journal_find(const struct run *run, const struct request *request)
{
    if (!run->journal.count)
        return NULL;
    struct call_record identity = journal_identify(run, request);
    const struct call_record *record = journal_earlier(run, &identity);
    if (!record || !record->status)
        return NULL;
    bool built_upon = record->step < run->journal.list[run->journal.count - 1].step;
    return record->text || built_upon ? record : NULL;
}

struct answer journal_answer(struct arena *arena, const struct call_record *record)
{
    int status = str_index(status_names, record->status);
    return (struct answer){
        .ending = record->status ? ENDING_FINISHED : ENDING_PENDING,
        .status = status < 0 ? STATUS_ERROR : (enum status)status,
        .text = record->text,
        .error = record->error,
        .trimmed = js_read(arena, record->trimmed),
        .sources = js_read(arena, record->sources),
        .images_left_out = record->images_left_out,
        .searches = record->searches,
        .could_search = record->could_search,
        .session = record->session,
        .latency_ms = record->latency_ms,
        .tokens_in = record->tokens_in,
        .tokens_out = record->tokens_out,
        .cost = record->cost,
        .cost_known = record->cost_known,
    };
}

static int save_answer(struct run *run, struct call *call, struct error *err)
{
    const struct answer *answer = &call->answer;
    struct call_record *record = &call->record;
    record->status = status_names[answer->status];
    record->text = answer->text;
    record->error = answer->error;
    record->session = answer->session;
    record->cwd = call->request->cwd;
    record->latency_ms = answer->latency_ms;
    record->trimmed = answer->trimmed ? js_dump(run->site.arena, answer->trimmed) : NULL;
    record->sources = answer->sources ? js_dump(run->site.arena, answer->sources) : NULL;
    record->images_left_out = answer->images_left_out;
    record->could_search = answer->could_search;
    return calls_save(run->site.store, run->record.id, record, err);
}

void journal_save(struct run *run, struct call *call)
{
    struct store *store = run->site.store;
    bool finished = call->answer.ending == ENDING_FINISHED;
    if (!finished && !call->charge.id)
        return;
    reserve_commit(run);
    struct error err;
    int status = store_begin(store, &err);
    if (status == 0 && call->charge.id)
        status = ledger_settle(store, &call->charge, &err);
    if (status == 0 && finished)
        status = save_answer(run, call, &err);
    if (store_end(store, status, &err) < 0)
        run_lose_store(run, &err);
    call->charge.id = 0;
}

static int save_draft(struct run *run, struct call *call, struct error *err)
{
    const struct buf *text = &call->attempt.text;
    if (call->phase != PHASE_FLYING || MIN(text->length, DRAFT_LIMIT) == call->drafted_bytes)
        return 0;
    call->drafted_bytes = MIN(text->length, DRAFT_LIMIT);
    struct arena *scratch = arena_new();
    const char *draft =
        arena_strndup(scratch, text->data, utf8_floor(text->data, call->drafted_bytes));
    int status = calls_save_draft(run->site.store, call->record.id,
                                  secrets_scrub_unfinished(&run->secrets, scratch, draft), err);
    arena_free(scratch);
    return status;
}

/* Nothing here is paid work, so a failure is left for the next answer's saving to report. */
void journal_tick(struct run *run)
{
    struct store *store = run->site.store;
    struct error err;
    bool cancel = false;
    runs_cancel_requested(store, run->record.id, &cancel, &err);
    if (!cancel && run->parent)
        runs_cancel_requested(store, run->parent->record.id, &cancel, &err);
    if (cancel && !run->stop)
        run->stop = STOP_CANCEL;
    if (run->stop || store_try_begin(store, &err) < 0)
        return;
    int status = runs_set_wall(store, run->record.id, run_wall_ms(run), &err);
    for (struct call *call = run->first_open; status == 0 && call; call = call->next)
        status = save_draft(run, call, &err);
    store_end(store, status, &err);
}
