/* all-MiniLM-L6-v2, run in this process from the files that `consult docs setup` installs. */
#ifndef KNOWLEDGE_MINILM_MINILM_H
#define KNOWLEDGE_MINILM_MINILM_H

#include "knowledge/embedder.h"

#define MINILM_ID "all-MiniLM-L6-v2"

/* Whether its files are in consult's home folder. Nothing is loaded. */
bool minilm_is_installed(struct arena *arena, const char *home);

/*
 * One vector for each text, owned by the arena. Text past 256 tokens is left out. The first call
 * that succeeds loads the model, which stays for the life of the process. Its files are pinned, so
 * it serves every home folder. Any thread may call it.
 */
int minilm_embed(struct arena *arena, const char *home, const char *const *texts, size_t count,
                 struct vectors *vectors, struct error *err);

#endif
