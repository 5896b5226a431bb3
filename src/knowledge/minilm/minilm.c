#include "knowledge/minilm/minilm.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "knowledge/minilm/layout.h"
#include "knowledge/minilm/onnx.h"
#include "knowledge/minilm/wordpiece.h"
#include "os/file.h"
#include "os/path.h"

enum {
    DIMENSIONS = 384,
    BATCH_TOKENS = 512, /* on a CPU, a larger batch costs memory and saves no time */
    MOST_PADDING = 8
};

struct model {
    struct arena *arena;
    const json_t *vocabulary;
    const struct onnx *onnx;
};

/* A text on its way through the model. */
struct row {
    struct tokens tokens;
    float *vector;
};

static const char *installed(struct arena *arena, const char *home, const char *name)
{
    return path_join(arena, path_join(arena, home, MINILM_FOLDER), name);
}

bool minilm_is_installed(struct arena *arena, const char *home)
{
    return file_exists(installed(arena, home, MINILM_MODEL));
}

static int load(const char *home, struct model *model, struct error *err)
{
    struct arena *arena = arena_new();
    struct error cause;
    const json_t *vocabulary =
        wordpiece_load(arena, installed(arena, home, MINILM_VOCABULARY), &cause);
    const struct onnx *onnx = vocabulary ? onnx_open(arena, installed(arena, home, MINILM_RUNTIME),
                                                     installed(arena, home, MINILM_MODEL), &cause)
                                         : NULL;
    if (!onnx) {
        arena_free(arena);
        return fail_with(err, ERROR_INTERNAL, "%s Run `consult docs setup` to repair the embedder.",
                         cause.message);
    }
    *model = (struct model){.arena = arena, .vocabulary = vocabulary, .onnx = onnx};
    return 0;
}

static const struct model *shared_model(const char *home, struct error *err)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static struct model model;
    pthread_mutex_lock(&mutex);
    int status = model.arena ? 0 : load(home, &model, err);
    pthread_mutex_unlock(&mutex);
    return status == 0 ? &model : NULL;
}

/* The mean of the tokens' states, scaled to length 1, which is also their sum so scaled. */
static void pool(const float *states, size_t token_count, float *vector)
{
    double sums[DIMENSIONS] = {0}, squares = 0;
    for (size_t token = 0; token < token_count; token++)
        for (size_t i = 0; i < DIMENSIONS; i++)
            sums[i] += states[token * DIMENSIONS + i];
    for (size_t i = 0; i < DIMENSIONS; i++)
        squares += sums[i] * sums[i];
    for (size_t i = 0; i < DIMENSIONS; i++)
        vector[i] = (float)(sums[i] / sqrt(squares));
}

/* The first row is the longest. */
static int embed_batch(const struct onnx *onnx, const struct row *rows, size_t count,
                       struct error *err)
{
    struct arena *arena = arena_new();
    size_t columns = rows[0].tokens.count, cells = count * columns;
    struct onnx_batch batch = {
        .rows = count,
        .columns = columns,
        .dimensions = DIMENSIONS,
        .ids = arena_array(arena, cells, sizeof(int64_t)),
        .mask = arena_array(arena, cells, sizeof(int64_t)),
        .segments = arena_array(arena, cells, sizeof(int64_t)),
        .states = arena_array(arena, cells, DIMENSIONS * sizeof(float)),
    };
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < rows[row].tokens.count; i++) {
            batch.ids[row * columns + i] = rows[row].tokens.ids[i];
            batch.mask[row * columns + i] = 1;
        }
    }
    int status = onnx_run(onnx, &batch, err);
    for (size_t row = 0; status == 0 && row < count; row++)
        pool(batch.states + row * columns * DIMENSIONS, rows[row].tokens.count, rows[row].vector);
    arena_free(arena);
    return status;
}

static int longest_first(const void *a, const void *b)
{
    const struct row *left = a, *right = b;
    return (int)right->tokens.count - (int)left->tokens.count;
}

/* How many of the sorted rows go in the next batch. */
static size_t batch_size(const struct row *rows, size_t count)
{
    size_t columns = rows[0].tokens.count, size = 1;
    while (size < count && (size + 1) * columns <= BATCH_TOKENS &&
           columns - rows[size].tokens.count <= MOST_PADDING)
        size++;
    return size;
}

int minilm_embed(struct arena *arena, const char *home, const char *const *texts, size_t count,
                 struct vectors *vectors, struct error *err)
{
    const struct model *model = shared_model(home, err);
    if (!model)
        return -1;
    float *values = arena_array(arena, count, DIMENSIONS * sizeof *values);
    *vectors = (struct vectors){.values = values, .count = count, .dimensions = DIMENSIONS};

    struct arena *scratch = arena_new();
    struct row *rows = arena_array(scratch, count, sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        wordpiece_encode(model->vocabulary, texts[i], &rows[i].tokens);
        rows[i].vector = values + i * DIMENSIONS;
    }
    qsort(rows, count, sizeof *rows, longest_first);
    int status = 0;
    for (size_t done = 0, size; status == 0 && done < count; done += size) {
        size = batch_size(rows + done, count - done);
        status = embed_batch(model->onnx, rows + done, size, err);
    }
    arena_free(scratch);
    return status;
}
