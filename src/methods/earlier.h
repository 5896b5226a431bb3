/* Bringing what an earlier run concluded into a new one, as material that names no author. */
#ifndef METHODS_EARLIER_H
#define METHODS_EARLIER_H

#include "methods/method.h"

/*
 * A new attachment holding a question and its verdict. `panel` is the earlier run's, as stored:
 * its members' names are taken out of the verdict, unless the question was about them.
 */
json_t *earlier_attachment(struct arena *arena, const char *label, const char *question,
                           const char *verdict, const json_t *panel);

/* The same for a stored run of any tool, whose privacy limit then applies to the catalogue too. */
json_t *earlier_load(const struct setup *setup, const char *run_id, struct error *err);

#endif
