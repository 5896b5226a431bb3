/* Making a chunk findable by its words. */
#ifndef KNOWLEDGE_INDEX_H
#define KNOWLEDGE_INDEX_H

#include <stdint.h>

#include "store/store.h"

/*
 * Call it in the transaction that adds the chunk. `title` and `heading` may be NULL. Deleting the
 * chunk takes it out of the index.
 */
int index_add(struct store *store, int64_t chunk_id, const char *title, const char *heading,
              const char *text, struct error *err);

#endif
