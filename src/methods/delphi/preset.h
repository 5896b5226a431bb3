/* The presets in data/delphi-presets.json, and the models that each seats from those to hand. */
#ifndef METHODS_DELPHI_PRESET_H
#define METHODS_DELPHI_PRESET_H

#include "catalog/catalog.h"

/* NULL-ended. */
extern const char *const preset_names[];

/* The arena owns it. `name` is one of the above. */
json_t *preset_load(struct arena *arena, const char *name);

/* How many rounds an estimate allows for, the blind one included. */
int64_t preset_typical_rounds(int64_t max_rounds);

/*
 * The names of the strongest panel, of different families where possible, that typically costs what
 * the preset aims at. NULL if there are not two models to choose from.
 */
json_t *preset_models(struct catalog *catalog, const json_t *preset);

#endif
