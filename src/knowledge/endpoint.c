#include "knowledge/endpoint.h"

#include <math.h>

#include "store/vectors_charge.h"
#include "store/vectors_index.h"

enum {
    MARKER_TOKENS = 4 /* that a tokeniser puts round a text */
};

/* `*most_tokens` is an upper bound: no token is shorter than a byte. */
static json_t *make_body(const struct endpoint *endpoint, struct arena *arena,
                         const struct text_batch *batch, int64_t *most_tokens)
{
    json_t *body = js_own(arena, json_object());
    js_set_optional(body, "model", endpoint->model);
    json_t *texts = js_set(body, endpoint->model ? "input" : "texts", json_array());
    for (size_t i = 0; i < batch->count; i++) {
        js_push(texts, js_text(batch->texts[i]));
        *most_tokens += (int64_t)strlen(batch->texts[i]) + MARKER_TOKENS;
    }
    return body;
}

/* With no report of what was used, the reservation is the only safe figure, and it stays. */
static int settle(const struct endpoint *endpoint, struct charge *charge, const json_t *reply,
                  const struct fetch_outcome *outcome, struct error *err)
{
    struct usage usage = {
        .fresh = js_int(reply, "usage.prompt_tokens", js_int(reply, "usage.total_tokens", 0))};
    if (!outcome->was_sent || outcome->status >= 300) {
        charge->amount = 0;
        charge->known = true;
    } else if (usage.fresh > 0) {
        charge->fresh = MIN(usage.fresh, INT32_MAX);
        charge->amount = price_of(&endpoint->price, &usage);
        charge->known = endpoint->price.known;
    }
    return ledger_settle(endpoint->library->store, charge, err);
}

static json_t *fetch_paid(const struct endpoint *endpoint, struct arena *arena,
                          const struct fetch *fetch, int64_t most_tokens, struct error *err)
{
    const struct library *library = endpoint->library;
    struct charge charge = {.model_id = endpoint->id,
                            .amount = price_worst(&endpoint->price, most_tokens, 0)};
    struct caps caps;
    if (catalog_caps(library->catalog, NULL, &caps, err) < 0 ||
        vectors_reserve(library->store, arena, caps.day, &charge, err) < 0)
        return NULL;
    json_t *reply = fetch_json(arena, fetch, err);
    return settle(endpoint, &charge, reply, fetch->outcome, err) == 0 ? reply : NULL;
}

/* These three give what is wrong with the reply, or NULL. */
static const char *read_row(const json_t *numbers, size_t dimensions, float *row)
{
    if (json_array_size(numbers) != dimensions)
        return "vectors of different lengths";
    double squares = 0;
    js_each (number, numbers) {
        if (!json_is_number(number))
            return "a vector that holds something other than numbers";
        squares += json_number_value(number) * json_number_value(number);
    }
    if (!isnormal(squares))
        return "a vector that is all zeros, or out of range";
    double length = sqrt(squares);
    js_each (number, numbers)
        row[number_index] = (float)(json_number_value(number) / length);
    return NULL;
}

static const char *put_in_order(const json_t *data, size_t count, const json_t **rows)
{
    js_each (item, data) {
        /* Some servers leave out an index of 0, and some leave out all. */
        int64_t usual = rows[0] ? (int64_t)item_index : 0;
        int64_t index = js_int(item, "index", usual);
        if (index < 0 || (size_t)index >= count || rows[index])
            return "vectors whose indexes do not match the texts";
        rows[index] = js_at(item, "embedding");
    }
    return NULL;
}

static const char *read_vectors(const struct endpoint *endpoint, struct arena *arena,
                                const json_t *reply, struct vectors *vectors)
{
    const json_t *list = js_at(reply, endpoint->model ? "data" : "vectors");
    if (json_array_size(list) != vectors->count)
        return arena_printf(arena, "%zu vectors for %zu texts", json_array_size(list),
                            vectors->count);
    const json_t **rows = arena_array(arena, vectors->count, sizeof(json_t *));
    const char *fault = endpoint->model ? put_in_order(list, vectors->count, rows) : NULL;
    if (fault)
        return fault;
    for (size_t i = 0; !endpoint->model && i < vectors->count; i++)
        rows[i] = json_array_get(list, i);

    size_t dimensions = vectors->dimensions = json_array_size(rows[0]);
    if (!dimensions || dimensions > VECTORS_MOST_DIMENSIONS)
        return arena_printf(arena, "a vector of %zu numbers, where 1 to %d are allowed", dimensions,
                            VECTORS_MOST_DIMENSIONS);
    vectors->values = arena_array(arena, vectors->count * dimensions, sizeof(float));
    for (size_t i = 0; !fault && i < vectors->count; i++)
        fault = read_row(rows[i], dimensions, vectors->values + i * dimensions);
    return fault;
}

int endpoint_request(const struct endpoint *endpoint, struct arena *arena,
                     const struct text_batch *batch, struct vectors *vectors,
                     struct fetch_outcome *outcome, struct error *err)
{
    int64_t most_tokens = 0;
    *outcome = (struct fetch_outcome){0};
    struct fetch fetch = {
        .url = endpoint->url,
        .headers = endpoint->headers,
        .body = make_body(endpoint, arena, batch, &most_tokens),
        .timeout_ms = batch->timeout_ms,
        .stop = endpoint->library->stop,
        .outcome = outcome,
    };
    json_t *reply = price_is_free(&endpoint->price)
                        ? fetch_json(arena, &fetch, err)
                        : fetch_paid(endpoint, arena, &fetch, most_tokens, err);
    if (!reply)
        return -1;
    *vectors = (struct vectors){.count = batch->count};
    const char *fault = read_vectors(endpoint, arena, reply, vectors);
    if (!fault)
        return 0;
    return fail_with(err, ERROR_UPSTREAM,
                     "The embedder %s gave %s. Check that it serves an embedding model.",
                     endpoint->id, fault);
}
