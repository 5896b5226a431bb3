/* Delphi, and what can be learnt about it without a run. */
#ifndef METHODS_DELPHI_DELPHI_H
#define METHODS_DELPHI_DELPHI_H

#include "methods/method.h"

extern const struct method method_delphi;

/* Fills `result` with who the arguments would seat, and what that would cost. */
int delphi_estimate(const struct setup *setup, json_t *result, struct error *err);

#endif
