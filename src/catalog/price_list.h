/* Other people's price lists, read into catalogue rows. */
#ifndef CATALOG_PRICE_LIST_H
#define CATALOG_PRICE_LIST_H

#include "catalog/catalog.h"

/* An object from provider/model to its row, for the providers in the catalogue. Never empty. */
json_t *price_list_read(struct catalog *catalog, const char *source, struct error *err);

#endif
