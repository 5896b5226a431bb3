/* BERT's uncased tokenizer. */
#ifndef KNOWLEDGE_MINILM_WORDPIECE_H
#define KNOWLEDGE_MINILM_WORDPIECE_H

#include "base/json.h"

enum {
    MOST_TOKENS = 256
};

struct tokens {
    int32_t ids[MOST_TOKENS];
    size_t count;
};

/* A vocab.txt as an object from piece to id, owned by the arena. Threads may share it. */
const json_t *wordpiece_load(struct arena *arena, const char *path, struct error *err);

/* [CLS], as many of the text's pieces as fit, and [SEP]. */
void wordpiece_encode(const json_t *vocabulary, const char *text, struct tokens *tokens);

#endif
