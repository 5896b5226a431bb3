/* Given consult's home folder, and a JSON array of texts on stdin, prints their ids or vectors. */
#include <stdio.h>

#include "base/str.h"
#include "knowledge/minilm/minilm.h"
#include "knowledge/minilm/wordpiece.h"
#include "os/path.h"
#include "os/thread.h"

enum {
    THREADS = 2
};

struct work {
    const char *home;
    const char **texts;
    size_t count;
    struct arena *arena;
    struct vectors vectors;
    struct error err;
};

static int print_ids(struct work *work)
{
    const char *path = path_join(work->arena, work->home, "embedder/vocab.txt");
    const json_t *vocabulary = wordpiece_load(work->arena, path, &work->err);
    for (size_t row = 0; vocabulary && row < work->count; row++) {
        struct tokens tokens;
        wordpiece_encode(vocabulary, work->texts[row], &tokens);
        for (size_t i = 0; i < tokens.count; i++)
            printf("%d%c", tokens.ids[i], i + 1 < tokens.count ? ' ' : '\n');
    }
    return !vocabulary;
}

static void *embed(void *data)
{
    struct work *work = data;
    if (minilm_embed(work->arena, work->home, work->texts, work->count, &work->vectors,
                     &work->err) < 0)
        fprintf(stderr, "%s\n", work->err.message);
    return NULL;
}

/* Each thread embeds all the texts, so they race to load the model and then share it. */
static int print_vectors(const struct work *shared)
{
    struct work works[THREADS];
    pthread_t threads[THREADS];
    for (size_t t = 0; t < THREADS; t++) {
        works[t] = *shared;
        works[t].arena = arena_new();
        threads[t] = thread_start(embed, &works[t]);
    }
    for (size_t t = 0; t < THREADS; t++) {
        pthread_join(threads[t], NULL);
        const struct vectors *vectors = &works[t].vectors;
        for (size_t i = 0; i < vectors->count * vectors->dimensions; i++)
            printf("%.9g%c", vectors->values[i], (i + 1) % vectors->dimensions ? ' ' : '\n');
        arena_free(works[t].arena);
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    struct arena *arena = arena_new();
    const json_t *texts = js_own(arena, json_loadf(stdin, 0, NULL));
    struct work work = {
        .home = argv[2],
        .texts = js_names(arena, texts),
        .count = json_array_size(texts),
        .arena = arena,
    };
    int status = str_eq(argv[1], "ids") ? print_ids(&work) : print_vectors(&work);
    arena_free(arena);
    return status;
}
