/* A BERT-style encoder on ONNX Runtime, which is loaded from a file and not linked. */
#ifndef KNOWLEDGE_MINILM_ONNX_H
#define KNOWLEDGE_MINILM_ONNX_H

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

/* A failure's message here gives the cause, for the caller to add the remedy. */
struct onnx;

/* Whether the file is an ONNX Runtime that this machine can load, and is new enough. */
int onnx_check(const char *runtime_path, struct error *err);

/* The arena owns it. Threads may share it. */
const struct onnx *onnx_open(struct arena *arena, const char *runtime_path, const char *model_path,
                             struct error *err);

struct onnx_batch {
    size_t rows, columns, dimensions;
    int64_t *ids, *mask, *segments; /* rows x columns */
    float *states;                  /* rows x columns x dimensions, filled by onnx_run() */
};

int onnx_run(const struct onnx *onnx, const struct onnx_batch *batch, struct error *err);

#endif
