#include "knowledge/endpoint_batch.h"

#include "base/utf8.h"
#include "context/screen.h"
#include "os/clock.h"

enum {
    LONGEST_TEXT = 8000, /* bytes: within the window of hosted models, in any script */
    SHORTEST_CUT = 200,
    MOST_TRIES = 4,
    USUAL_PAUSE_MS = 1000,
    PAUSE_SLICE_MS = 50
};

struct job {
    struct endpoint_client *client;
    struct arena *arena;
    const struct text_batch *batch;
    const char **texts; /* cut to what the endpoint takes */
    struct vectors *vectors;
};

/* Servers word "too large" in many ways, and llama.cpp's says it with a 500. */
static bool is_refusal(int status)
{
    return status == 400 || status == 413 || status == 422 || status == 500;
}

/* Sits out a rate limit, if that is short beside the time allowed. */
static bool pause_for(const struct job *job, const struct fetch_outcome *outcome)
{
    int64_t wait = outcome->retry_after_ms < 0 ? USUAL_PAUSE_MS : outcome->retry_after_ms;
    if (outcome->status != 429 || wait > job->batch->timeout_ms / MOST_TRIES)
        return false;
    for (; wait > 0 && !library_is_stopped(job->client->endpoint->library); wait -= PAUSE_SLICE_MS)
        clock_sleep_ms(PAUSE_SLICE_MS);
    return wait <= 0;
}

/* Gives 0, the status of a refusal, or -1. */
static int ask(struct job *job, const char *const *texts, size_t count, struct vectors *part,
               struct error *err)
{
    struct endpoint_client *client = job->client;
    struct text_batch request = {texts, count, job->batch->timeout_ms, NULL};
    struct fetch_outcome outcome;
    for (int tries = 1;
         endpoint_request(client->endpoint, job->arena, &request, part, &outcome, err) < 0;
         tries++) {
        if (count == 1 && outcome.was_sent && !outcome.status)
            client->silence = *err;
        if (tries == MOST_TRIES || !pause_for(job, &outcome))
            return is_refusal(outcome.status) ? outcome.status : -1;
    }
    client->has_answered = true;

    struct vectors *all = job->vectors;
    if (!all->values) {
        all->dimensions = part->dimensions;
        all->values = arena_array(job->arena, all->count * all->dimensions, sizeof(float));
    }
    if (part->dimensions == all->dimensions)
        return 0;
    return fail_with(err, ERROR_UPSTREAM,
                     "The embedder %s gave vectors of different lengths. Check that it serves "
                     "one model.",
                     client->endpoint->id);
}

/* An endpoint that refuses even this is at fault itself, and no text is to blame. */
static int probe(struct job *job, struct error *err)
{
    struct vectors ignored;
    struct error failure;
    if (ask(job, (const char *const[]){"hello"}, 1, &ignored, &failure) == 0)
        return 0;
    *err = failure;
    return -1;
}

static const char *cut(struct arena *arena, const char *text, size_t limit)
{
    return strlen(text) > limit ? arena_strndup(arena, text, utf8_floor(text, limit)) : text;
}

/* Screened before any cut, which could leave part of a key that no longer looks like one. */
static const char **prepare(struct catalog catalog, struct arena *arena,
                            const struct text_batch *batch)
{
    catalog.arena = arena; /* screening allocates there, and its own outlives every batch */
    const char **texts = arena_array(arena, batch->count, sizeof *texts);
    json_t *found = js_own(arena, json_array());
    for (size_t i = 0; i < batch->count; i++)
        texts[i] =
            cut(arena, screen_outbound(&catalog, arena, batch->texts[i], found), LONGEST_TEXT);
    return texts;
}

static int embed_range(struct job *job, size_t first, size_t count, struct error *err);

/* Its opening may fit a small window, and is better than no vector. */
static int shorten(struct job *job, size_t place, struct error *err)
{
    size_t half = strlen(job->texts[place]) / 2;
    if (half >= SHORTEST_CUT) {
        job->texts[place] = cut(job->arena, job->texts[place], half);
        return embed_range(job, place, 1, err);
    }
    if (!job->batch->refused || probe(job, err) < 0)
        return -1;
    job->batch->refused[place] = true;
    return 1;
}

/* Gives the number of refusals met, or -1. */
static int embed_range(struct job *job, size_t first, size_t count, struct error *err)
{
    struct vectors part;
    int status = ask(job, job->texts + first, count, &part, err);
    if (status == 0)
        memcpy(job->vectors->values + first * part.dimensions, part.values,
               count * part.dimensions * sizeof(float));
    if (status <= 0)
        return status;
    if (!job->client->has_answered && probe(job, err) < 0)
        return -1;
    if (count == 1)
        return shorten(job, first, err) < 0 ? -1 : 1;

    size_t half = (count + 1) / 2;
    int left = embed_range(job, first, half, err);
    int right = left < 0 ? -1 : embed_range(job, first + half, count - half, err);
    if (right < 0)
        return -1;
    if (!left && !right) /* so it was the number of texts, and no one of them */
        job->client->most_texts = half;
    return 1 + left + right;
}

int endpoint_embed(struct endpoint_client *client, struct arena *arena,
                   const struct text_batch *batch, struct vectors *vectors, struct error *err)
{
    if (client->silence.kind != ERROR_NONE) {
        *err = client->silence;
        return -1;
    }
    *vectors = (struct vectors){.count = batch->count};
    const char **texts = prepare(*client->endpoint->library->catalog, arena, batch);
    struct job job = {client, arena, batch, texts, vectors};
    for (size_t done = 0, count; done < batch->count; done += count) {
        count = MIN(batch->count - done, client->most_texts ? client->most_texts : SIZE_MAX);
        if (embed_range(&job, done, count, err) < 0)
            return -1;
    }
    return 0;
}
