/* Stances and rubrics: each is the name of a stored instruction, or a sentence of the user's. */
#ifndef CATALOG_BRIEF_H
#define CATALOG_BRIEF_H

#include "catalog/catalog.h"

/* The instruction, which may be empty. One unknown word is refused, as a slip for a name. */
const char *brief_stance(struct catalog *catalog, const char *stance, struct error *err);

/* The same for a rubric. rubrics/NAME.md in the home folder comes before a built-in one. */
const char *brief_rubric(struct catalog *catalog, const char *rubric, struct error *err);

#endif
