/* Handing a call's attempts to its back end. */
#ifndef ENGINE_LAUNCH_H
#define ENGINE_LAUNCH_H

#include "engine/reserve.h"

/* Starts the call's clock, and asks for the context window that the server has loaded. */
void launch_measure(struct run *run, struct call *call);

/* Fits the prompt and reserves the money. If that is granted, the call is PHASE_RESERVED. */
struct grant launch_attempt(struct run *run, struct call *call);

/* Sends it, after reserve_commit(). If the store has failed it is forgotten, and this is false. */
bool launch_send(struct run *run, struct call *call);

/* From now on the call goes without its images, if it has any. `why` is the cause and remedy. */
void launch_without_images(struct run *run, struct call *call, const char *why);

/* Closes and forgets what either began. */
void launch_close(struct call *call);

#endif
