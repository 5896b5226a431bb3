#include "catalog/price.h"

#include <math.h>

#define PER_MILLION 1e-6

enum {
    USUAL_RESERVED_SEARCHES = 5,
    MOST_RESERVED_SEARCHES = 100
};

struct search_terms search_terms_from_json(const json_t *web_search)
{
    int64_t reserved = js_int(web_search, "reserved_searches", USUAL_RESERVED_SEARCHES);
    return (struct search_terms){
        .fee = money_from_usd(js_num(web_search, "usd_per_search", 0)),
        .reserved = MIN(MAX(reserved, 1), MOST_RESERVED_SEARCHES),
        .always = js_true(web_search, "always"),
    };
}

json_t *search_terms_to_json(const struct search_terms *terms)
{
    json_t *web_search = json_object();
    js_set_num(web_search, "usd_per_search", money_to_usd(terms->fee));
    js_set_int(web_search, "reserved_searches", terms->reserved);
    js_set_bool(web_search, "always", terms->always);
    return web_search;
}

money search_fees(const struct search_terms *terms, int64_t searches)
{
    return money_from_usd(money_to_usd(terms->fee) * (double)searches);
}

int64_t usage_input(const struct usage *usage)
{
    return usage->fresh + usage->cached + usage->cache_write;
}

int64_t usage_output(const struct usage *usage)
{
    return usage->visible + usage->reasoning;
}

struct price price_from_json(const json_t *pricing)
{
    struct price price = {
        .input = js_num(pricing, "input_usd_per_mtok", 0),
        .output = js_num(pricing, "output_usd_per_mtok", 0),
        .long_above = js_int(pricing, "long_prompt.above_tokens", 0),
        .long_input_factor = js_num(pricing, "long_prompt.input_factor", 1),
        .long_output_factor = js_num(pricing, "long_prompt.output_factor", 1),
        .known = !js_true(pricing, "is_ceiling"),
    };
    price.cached_input = js_num(pricing, "cached_input_usd_per_mtok", price.input);
    price.cache_write = js_num(pricing, "cache_write_usd_per_mtok", price.input);
    price.reasoning = js_num(pricing, "reasoning_usd_per_mtok", price.output);
    return price;
}

json_t *price_to_json(const struct price *price)
{
    json_t *pricing = json_object();
    js_set_num(pricing, "input_usd_per_mtok", price->input);
    js_set_num(pricing, "cached_input_usd_per_mtok", price->cached_input);
    js_set_num(pricing, "cache_write_usd_per_mtok", price->cache_write);
    js_set_num(pricing, "output_usd_per_mtok", price->output);
    js_set_num(pricing, "reasoning_usd_per_mtok", price->reasoning);
    if (price->long_above) {
        json_t *rule = js_set(pricing, "long_prompt", json_object());
        js_set_int(rule, "above_tokens", price->long_above);
        js_set_num(rule, "input_factor", price->long_input_factor);
        js_set_num(rule, "output_factor", price->long_output_factor);
    }
    if (!price->known)
        js_set_bool(pricing, "is_ceiling", true);
    return pricing;
}

bool price_is_free(const struct price *price)
{
    return price_worst(price, 1000000, 1000000) == 0;
}

static money total(const struct price *price, int64_t prompt_tokens, double input, double output)
{
    if (price->long_above && prompt_tokens > price->long_above) {
        input *= price->long_input_factor;
        output *= price->long_output_factor;
    }
    return money_from_usd((input + output) * PER_MILLION);
}

money price_of(const struct price *price, const struct usage *usage)
{
    double input = (double)usage->fresh * price->input +
                   (double)usage->cached * price->cached_input +
                   (double)usage->cache_write * price->cache_write;
    double output =
        (double)usage->visible * price->output + (double)usage->reasoning * price->reasoning;
    return total(price, usage_input(usage), input, output);
}

money price_worst(const struct price *price, int64_t input, int64_t output)
{
    double input_rate = fmax(price->input, fmax(price->cached_input, price->cache_write));
    double output_rate = fmax(price->output, price->reasoning);
    return total(price, input, (double)input * input_rate, (double)output * output_rate);
}
