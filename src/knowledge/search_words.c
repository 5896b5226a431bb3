#include "knowledge/search_words.h"

#include <math.h>

#include "knowledge/search_query.h"
#include "store/keywords.h"

#define MOST_TERMS 48
#define PLAINLY_COMMON 100 /* chunks, at which counting stops when choosing among terms */

/* BM25's k1 and b. Lengths are compared with a fixed one, since all chunks are cut to one size. */
#define SATURATION 1.2
#define LENGTH_EFFECT 0.75
#define USUAL_LENGTH 130.0
#define LABEL_WEIGHT 1.0

/* The most that one everyday word is worth, and all of them together. */
#define EVERYDAY_WORD 0.25
#define EVERYDAY_WORDS 0.45

/* What holding the whole query is worth at least, however common its words are. */
#define WHOLE_QUERY 1.2

struct mention {
    size_t chunk; /* its place in the scope */
    double strength;
};

/* Where one term is found. */
struct mentions {
    const struct scope *scope;
    struct mention *list;
    size_t count, limit, documents;
    int64_t last_document;
};

struct tally {
    double telling, everyday;
};

/* 1 for a single mention in a chunk of the usual length. */
static double strength(const struct posting *posting)
{
    double times = posting->in_body + LABEL_WEIGHT * posting->in_label;
    double length = fmin(fmax(posting->length / USUAL_LENGTH, 0.5), 1.5);
    return times * (SATURATION + 1) /
           (times + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * length));
}

/* A document's chunks are stored together, so each change of document is another one. */
static bool note(void *data, const struct posting *posting)
{
    struct mentions *mentions = data;
    const struct candidate *chunk = scope_find(mentions->scope, posting->chunk_id);
    if (!chunk)
        return true;
    mentions->list[mentions->count++] =
        (struct mention){(size_t)(chunk - mentions->scope->chunks), strength(posting)};
    mentions->documents += chunk->document_id != mentions->last_document;
    mentions->last_document = chunk->document_id;
    return mentions->count < mentions->limit;
}

static int look_up(struct store *store, const char *term, size_t limit, struct mentions *mentions,
                   struct error *err)
{
    *mentions = (struct mentions){.scope = mentions->scope, .list = mentions->list, .limit = limit};
    return keywords_each(store, term, note, mentions, err);
}

/* The inverse frequency, as a share of the highest there can be among `all`. */
static double rarity(size_t holders, size_t all)
{
    double top = (double)MAX(all, 1) + 1;
    return log(top / ((double)MAX(MIN(holders, all), 1) + 0.5)) / log(top / 1.5);
}

/* Documents count too, so that a word stays rare when one long document makes much of it. */
static double weight(const struct query_term *term, const struct mentions *mentions)
{
    double rare = (rarity(mentions->count, mentions->scope->chunk_count) +
                   rarity(mentions->documents, mentions->scope->document_count)) /
                  2;
    return term->everyday ? fmin(rare, EVERYDAY_WORD) : rare;
}

struct choice {
    struct query_term term;
    double weight;
};

static int by_weight(const void *left, const void *right)
{
    const struct choice *a = left;
    const struct choice *b = right;
    int order = (a->weight < b->weight) - (a->weight > b->weight);
    return order ? order : strcmp(a->term.text, b->term.text);
}

/* Cuts a long query down to the rarest terms that the library has. */
static int keep_rarest(struct store *store, struct arena *arena, struct query *query,
                       struct mentions *mentions, struct error *err)
{
    struct choice *choices = arena_array(arena, query->count, sizeof *choices);
    for (size_t i = 0; i < query->count; i++) {
        const struct query_term *term = &query->terms[i];
        if (look_up(store, term->text, PLAINLY_COMMON, mentions, err) < 0)
            return -1;
        choices[i] = (struct choice){*term, mentions->count ? weight(term, mentions) : 0};
    }
    qsort(choices, query->count, sizeof *choices, by_weight);
    query->count = MOST_TERMS;
    for (size_t i = 0; i < query->count; i++)
        query->terms[i] = choices[i].term;
    return 0;
}

/* A chunk stands on the rare words that it holds, or else on its share of the whole query. */
static double evidence(const struct tally *tally, double whole)
{
    return fmax(tally->telling + fmin(tally->everyday, EVERYDAY_WORDS),
                WHOLE_QUERY * (tally->telling + tally->everyday) / whole);
}

int words_weigh(struct store *store, struct arena *arena, const char *text, struct scope *scope,
                struct error *err)
{
    struct query query = query_read(arena, text);
    if (query.count == 0 || scope->chunk_count == 0)
        return 0;
    struct mentions mentions = {
        .scope = scope, .list = arena_array(arena, scope->chunk_count, sizeof *mentions.list)};
    if (query.count > MOST_TERMS && keep_rarest(store, arena, &query, &mentions, err) < 0)
        return -1;
    struct tally *tallies = arena_array(arena, scope->chunk_count, sizeof *tallies);
    double whole = 0;
    for (const struct query_term *term = query.terms; term < query.terms + query.count; term++) {
        if (look_up(store, term->text, scope->chunk_count, &mentions, err) < 0)
            return -1;
        double worth = weight(term, &mentions);
        whole += worth;
        for (size_t i = 0; i < mentions.count; i++) {
            struct tally *tally = &tallies[mentions.list[i].chunk];
            *(term->everyday ? &tally->everyday : &tally->telling) +=
                worth * mentions.list[i].strength;
        }
    }
    for (size_t i = 0; i < scope->chunk_count; i++)
        scope->chunks[i].evidence += evidence(&tallies[i], whole);
    return 0;
}
