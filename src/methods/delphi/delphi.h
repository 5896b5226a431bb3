/* What can be learnt about Delphi without a run. The method itself is method_delphi. */
#ifndef METHODS_DELPHI_DELPHI_H
#define METHODS_DELPHI_DELPHI_H

#include "methods/method.h"

/* Fills `result` with who the arguments would seat, and what that would cost. */
int delphi_estimate(const struct setup *setup, json_t *result, struct error *err);

#endif
