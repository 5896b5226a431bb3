/* The smallest call to each provider or agent CLI, for `doctor` and `keys test`. */
#ifndef METHODS_PING_H
#define METHODS_PING_H

#include "methods/method.h"

/* Its arguments are `ping`, `ask` and perhaps `provider`. It gives `replies`. */
extern const struct method method_ping;

#endif
