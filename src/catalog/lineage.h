/* Which model follows which. An id here is provider/model. */
#ifndef CATALOG_LINEAGE_H
#define CATALOG_LINEAGE_H

#include "catalog/catalog.h"

/* Whether two ids differ only in their version, as claude-opus-4-7 and claude-opus-5-6 do. */
bool lineage_same_line(struct arena *arena, const char *a, const char *b);

/* Compares the numbers in two ids, in order, as strcmp() would. */
int lineage_compare(const char *a, const char *b);

/* The day on which the vendor ended this model, or NULL if that has not come. */
const char *lineage_retired_on(const struct catalog *catalog, const char *id);

/* " Its successor is ALIAS (ID)." if one is known, else "". */
const char *lineage_advice(const struct catalog *catalog, const char *id);

#endif
