/* Turning a Delphi tool's arguments into a run's inputs. */
#ifndef METHODS_DELPHI_INPUTS_H
#define METHODS_DELPHI_INPUTS_H

#include "methods/method.h"

/* A `claim` in place of a `question` makes it a fact check. */
int delphi_resolve(const struct setup *setup, json_t *inputs, struct error *err);

#endif
