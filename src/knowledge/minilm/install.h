/* Installing all-MiniLM-L6-v2 and ONNX Runtime in consult's home folder. */
#ifndef KNOWLEDGE_MINILM_INSTALL_H
#define KNOWLEDGE_MINILM_INSTALL_H

#include "knowledge/library.h"

struct minilm_install {
    const char *folder;
    const char *runtime; /* the library that will be loaded */
    bool changed;        /* false if all was in order already */
};

/*
 * Gets whatever is missing or damaged, and moves nothing into place until all of it has been
 * checked. `from` is the URL of a mirror of the hub, a folder, or NULL.
 */
int minilm_install(const struct library *library, const char *from, struct minilm_install *outcome,
                   struct error *err);

#endif
