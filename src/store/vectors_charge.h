/* Embedding in the ledger. It belongs to no run, so each day's charges share a line of their own.
 */
#ifndef STORE_VECTORS_CHARGE_H
#define STORE_VECTORS_CHARGE_H

#include "store/ledger.h"

/* Reserves `amount` for `model_id` now, or fails if that would pass `day_cap`. */
int vectors_reserve(struct store *store, struct arena *arena, money day_cap, struct charge *charge,
                    struct error *err);

#endif
