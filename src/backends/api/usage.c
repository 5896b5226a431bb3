#include "backends/api/usage.h"

#include <math.h>

#include "backends/api/search.h"

#define MOST_TOKENS 1e8
#define TICKS_PER_USD 1e10

static int64_t clamp(double count, double most)
{
    return (int64_t)fmin(fmax(count, 0), most);
}

static bool is_credible(const struct attempt *attempt, const struct counts *counts)
{
    const double all[] = {counts->input, counts->cached, counts->cache_write, counts->output,
                          counts->reasoning};
    for (size_t i = 0; i < COUNT(all); i++)
        if (all[i] < 0 || all[i] > MOST_TOKENS)
            return false;
    /* Some gateways fill in zeros for what they do not know. */
    return counts->output > 0 || (counts->input > 0 && !attempt->text.length);
}

void usage_record(struct attempt *attempt, struct counts counts, bool final)
{
    struct usage *usage = &attempt->usage;
    int64_t input = clamp(counts.input, MOST_TOKENS), output = clamp(counts.output, MOST_TOKENS);
    usage->cached = clamp(counts.cached, (double)input);
    usage->cache_write = clamp(counts.cache_write, (double)(input - usage->cached));
    usage->fresh = input - usage->cached - usage->cache_write;
    usage->reasoning = clamp(counts.reasoning, (double)output);
    usage->visible = output - usage->reasoning;
    attempt->billing = final && is_credible(attempt, &counts) ? BILLING_REPORTED : BILLING_UNKNOWN;
}

static double either(const json_t *usage, const char *path, const char *other_path)
{
    return js_num(usage, path, js_num(usage, other_path, 0));
}

/* In US dollars, or negative if none is stated. */
static double stated_cost(const struct attempt *attempt, const json_t *usage)
{
    /* A bare `cost` is believed only where its unit is known. */
    double cost = js_num(usage, "cost", -1);
    if (cost < 0 || !js_true(attempt->provider->row, "reports_cost"))
        return js_num(usage, "cost_in_usd_ticks", -1) / TICKS_PER_USD;
    if (js_true(usage, "is_byok"))
        cost += fmax(js_num(usage, "cost_details.upstream_inference_cost", 0), 0);
    return cost;
}

void usage_record_openai(struct attempt *attempt, const json_t *usage, bool final)
{
    if (!json_is_object(usage))
        return;
    struct counts counts = {
        .input = either(usage, "prompt_tokens", "input_tokens"),
        .cached = fmax(either(usage, "prompt_tokens_details.cached_tokens",
                              "input_tokens_details.cached_tokens"),
                       either(usage, "prompt_cache_hit_tokens", "cached_tokens")),
        .cache_write = either(usage, "prompt_tokens_details.cache_write_tokens",
                              "input_tokens_details.cache_write_tokens"),
        .output = either(usage, "completion_tokens", "output_tokens"),
        .reasoning = either(usage, "completion_tokens_details.reasoning_tokens",
                            "output_tokens_details.reasoning_tokens"),
    };
    /* xAI may leave reasoning out of the output count, which only the total betrays. */
    double hidden = js_num(usage, "total_tokens", 0) - counts.input - counts.output;
    if (hidden > 0 && counts.input > 0) {
        counts.output += hidden;
        counts.reasoning = fmax(counts.reasoning, hidden);
    }
    usage_record(attempt, counts, final);
    search_count(attempt, either(usage, "server_tool_use.web_search_requests",
                                 "server_tool_use_details.web_search_requests"));

    double cost = stated_cost(attempt, usage);
    attempt->has_cost = attempt->billing == BILLING_REPORTED && cost >= 0;
    attempt->cost = attempt->has_cost ? money_from_usd(cost) : 0;
}
