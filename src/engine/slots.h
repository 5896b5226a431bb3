/* How many calls an engine has open to each provider. Safe from any thread. */
#ifndef ENGINE_SLOTS_H
#define ENGINE_SLOTS_H

#include <stdbool.h>

struct slots *slots_new(void);
void slots_free(struct slots *slots);

/* Takes one if fewer than `limit` are taken. Never waits. */
bool slots_take(struct slots *slots, const char *provider, int limit);
void slots_give_back(struct slots *slots, const char *provider);

#endif
