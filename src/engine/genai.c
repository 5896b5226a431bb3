#include "engine/genai.h"

#include <string.h>

#include "base/str.h"
#include "net/url.h"

#define COST "consult.call.cost_usd"
#define COST_KNOWN "consult.call.cost_known"

enum {
    LONGEST_MODEL_NAME = 128
};

static const struct {
    const char *finish_reason, *error_type; /* either may be NULL */
} endings[] = {
    [STATUS_OK] = {"stop", NULL},
    [STATUS_TRUNCATED] = {"length", NULL},
    [STATUS_EMPTY] = {NULL, "empty"},
    [STATUS_REFUSED] = {"refusal", "refused"},
    [STATUS_CONTENT_FILTERED] = {"content_filter", "content_filtered"},
    [STATUS_RATE_LIMITED] = {NULL, "rate_limited"},
    [STATUS_TIMEOUT] = {NULL, "timeout"},
    [STATUS_MALFORMED] = {NULL, "malformed"},
    [STATUS_ERROR] = {NULL, "error"},
};

static void name_operation(struct span *span, const char *operation, const char *subject)
{
    span->name = arena_printf(span->arena, "%s %s", operation, subject);
    js_set_str(span->attributes, "gen_ai.operation.name", operation);
}

void genai_name_workflow(struct span *span, const char *tool)
{
    name_operation(span, "invoke_workflow", tool);
    js_set_str(span->attributes, "gen_ai.agent.name", tool);
}

void genai_name_call(struct span *span, const struct panellist *who,
                     const struct provider *provider, const char *effort)
{
    json_t *attributes = span->attributes;
    span->is_client = true;
    if (panellist_is_advisor(who)) {
        const char *agent = strchr(who->provider, '/') + 1;
        name_operation(span, "invoke_agent", agent);
        js_set_str(attributes, "gen_ai.agent.name", agent);
    } else {
        bool is_gemini = provider && str_eq(provider->wire, "gemini");
        name_operation(span, is_gemini ? "generate_content" : "chat", who->model);
    }
    js_set_str(attributes, "gen_ai.provider.name",
               js_str_or(provider ? provider->row : NULL, "otel_name", who->provider));
    js_set_optional(attributes, "gen_ai.request.model", *who->model ? who->model : NULL);
    js_set_optional(attributes, "gen_ai.request.reasoning.level", effort);
    if (provider && url_is_valid(provider->base_url)) {
        int port;
        js_set_str(attributes, "server.address", url_host(span->arena, provider->base_url, &port));
        js_set_int(attributes, "server.port", port);
    }
    js_set_num(attributes, COST, 0);
    js_set_bool(attributes, COST_KNOWN, true);
}

/* The provider chooses this text, so it is passed on only if it looks like nothing but a name. */
static bool is_model_name(const char *name)
{
    size_t length = 0;
    while (name && name[length] &&
           (str_is_word_byte(name[length]) || strchr("-_./:@", name[length])))
        length++;
    return length && length <= LONGEST_MODEL_NAME && !name[length];
}

static void add_usage(struct span *span, const struct usage *usage)
{
    span_count(span, "gen_ai.usage.input_tokens", usage_input(usage));
    span_count(span, "gen_ai.usage.output_tokens", usage_output(usage));
    if (usage->cached)
        span_count(span, "gen_ai.usage.cache_read.input_tokens", usage->cached);
    if (usage->cache_write)
        span_count(span, "gen_ai.usage.cache_write.input_tokens", usage->cache_write);
    if (usage->reasoning)
        span_count(span, "gen_ai.usage.reasoning.output_tokens", usage->reasoning);
}

void genai_add_attempt(struct span *span, const struct attempt *attempt,
                       const struct charge *charge, const struct secrets *secrets)
{
    json_t *attributes = span->attributes;
    if (!panellist_is_advisor(attempt->who))
        js_set_int(attributes, "gen_ai.request.max_tokens", attempt->max_output);
    const char *served = secrets_scrub(secrets, attempt->arena, attempt->served_model);
    if (is_model_name(served))
        js_set_str(attributes, "gen_ai.response.model", served);
    if (usage_input(&attempt->usage) || usage_output(&attempt->usage))
        add_usage(span, &attempt->usage);

    money before = money_from_usd(json_number_value(json_object_get(attributes, COST)));
    js_set_num(attributes, COST, money_to_usd(before + charge->amount));
    if (!charge->known)
        js_set_bool(attributes, COST_KNOWN, false);
    if (attempt->done && endings[attempt->status].error_type)
        span_note_error(span, "consult.attempt_failed", endings[attempt->status].error_type);
}

void genai_set_status(struct span *span, enum status status)
{
    if (endings[status].finish_reason)
        js_set(span->attributes, "gen_ai.response.finish_reasons",
               json_pack("[s]", endings[status].finish_reason));
    if (endings[status].error_type)
        span_fail(span, endings[status].error_type);
}
