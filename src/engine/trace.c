#include "engine/trace.h"

#include "engine/genai.h"

static struct span *begin_span(const struct run *run)
{
    if (run->parent)
        return run->parent->span ? span_begin_under(run->site.arena, run->parent->span) : NULL;
    struct collector collector;
    struct span *span = span_begin(run->site.catalog, &collector);
    if (span)
        span->exporter = engine_exporter(run->site.engine, &collector);
    return span;
}

void trace_run_begin(struct run *run, bool resumed)
{
    struct span *span = run->span = begin_span(run);
    if (!span)
        return;
    genai_name_workflow(span, run->record.tool);
    js_set_optional(span->attributes, "gen_ai.conversation.id", run->record.conversation_id);
    js_set_str(span->attributes, "consult.run.id", run->record.id);
    js_set_optional(span->attributes, "consult.run.parent_id", run->record.parent_id);
    js_set_bool(span->attributes, "consult.run.resumed", resumed);
    js_set_bool(span->attributes, "consult.run.dry_run", run->record.dry_run);
    js_set_int(span->attributes, "consult.run.replayed_calls", 0);
}

void trace_run_end(struct run *run, const struct error *failure)
{
    struct span *span = run->span;
    if (!span)
        return;
    const struct run_record *record = &run->record;
    js_set_str(span->attributes, "consult.run.state", run_state_names[record->state]);
    js_set_bool(span->attributes, "consult.run.partial", record->partial);
    js_set_num(span->attributes, "consult.run.cost_usd", money_to_usd(record->cost));
    js_set_bool(span->attributes, "consult.run.cost_known", record->cost_known);
    if (record->state == RUN_FAILED && failure)
        span_fail(span, error_code(failure->kind));
    else if (record->state != RUN_DONE)
        span_fail(span, run_state_names[record->state]);
    span_end(span);
}

void trace_call_begin(struct run *run, struct call *call)
{
    if (!run->span)
        return;
    const struct request *request = call->request;
    struct span *span = call->span = span_begin_under(run->site.arena, run->span);
    genai_name_call(span, request->who, call->provider, request->effort);
    js_set_optional(span->attributes, "gen_ai.conversation.id", run->record.conversation_id);
    js_set_str(span->attributes, "consult.run.id", run->record.id);
    js_set_str(span->attributes, "consult.call.role", request->role);
    js_set_str(span->attributes, "consult.call.slug", request->slug);
    js_set_int(span->attributes, "consult.call.step", run->step);
}

void trace_attempt(struct run *run, struct call *call)
{
    if (call->span)
        genai_add_attempt(call->span, &call->attempt, &call->charge, &run->secrets);
}

void trace_call_end(struct run *run, struct call *call)
{
    struct span *span = call->span;
    if (!span)
        return;
    /* Waiting for a turn is no part of the provider's latency. */
    if (call->began_ms) {
        js_set_int(span->attributes, "consult.call.queued_ms", call->began_ms - span->began_ms);
        span->began_ms = call->began_ms;
    }
    js_set_int(span->attributes, "consult.call.retries", MAX(call->tries - call->hops - 1, 0));
    if (call->answer.ending == ENDING_FINISHED)
        genai_set_status(span, call->answer.status);
    else if (call->answer.ending == ENDING_SKIPPED)
        span_fail(span, "skipped");
    else
        span_fail(span,
                  run_state_names[run->stop == STOP_CANCEL ? RUN_CANCELLED : RUN_INTERRUPTED]);
    span_end(span);
}

void trace_replay(struct run *run)
{
    if (run->span)
        span_count(run->span, "consult.run.replayed_calls", 1);
}
