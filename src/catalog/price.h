/* What tokens and web searches cost. */
#ifndef CATALOG_PRICE_H
#define CATALOG_PRICE_H

#include "base/json.h"
#include "base/money.h"

/* Tokens by how they are billed. No token is in two of these. */
struct usage {
    int64_t fresh;       /* input that was neither read from a cache nor written to one */
    int64_t cached;      /* input read from the provider's cache */
    int64_t cache_write; /* input written to it */
    int64_t visible;     /* output, apart from reasoning */
    int64_t reasoning;
};

/* US dollars per million tokens. */
struct price {
    double input, cached_input, cache_write, output, reasoning;

    /* A prompt of more than `long_above` tokens multiplies the rates. 0 means no such rule. */
    int64_t long_above;
    double long_input_factor, long_output_factor;

    /* False when the rates are only a ceiling, standing in for a model with no price. */
    bool known;
};

/* A catalogue's `web_search`, apart from how the tool is asked for. */
struct search_terms {
    money fee;        /* for each search, on top of tokens */
    int64_t reserved; /* how many searches an attempt reserves money for */
    bool always;      /* the model searches unasked, and takes no tool */
};

struct search_terms search_terms_from_json(const json_t *web_search);
json_t *search_terms_to_json(const struct search_terms *terms);

/* The fees for so many searches. */
money search_fees(const struct search_terms *terms, int64_t searches);

int64_t usage_input(const struct usage *usage);
int64_t usage_output(const struct usage *usage);

/* Reads a `pricing` object. Rates that it leaves out follow the input or output rate. */
struct price price_from_json(const json_t *pricing);
json_t *price_to_json(const struct price *price);

bool price_is_free(const struct price *price);
money price_of(const struct price *price, const struct usage *usage);

/* The most that so many tokens can cost, however the provider comes to class them. */
money price_worst(const struct price *price, int64_t input, int64_t output);

#endif
