/* Bringing model ids and prices up to date from a public list. */
#ifndef CATALOG_REFRESH_H
#define CATALOG_REFRESH_H

#include "catalog/catalog.h"

/*
 * Reads a list in the format of models.dev or of OpenRouter from a URL or a file (NULL means the
 * `price_list_url` setting), and saves it as prices.json in the home folder. Each built-in alias
 * moves to the newest model of its line. Fills `report` with what changed.
 */
int refresh_models(struct catalog *catalog, const char *source, json_t *report, struct error *err);

/* What was saved, or NULL if that is missing, unreadable or older than the built-in catalogue. */
json_t *refresh_saved(const struct catalog *catalog);

#endif
