/*
 * pi-consult is no server, but a package in Pi's settings. Its successor is our own extension,
 * which is compiled into the program and written to the home folder.
 */
#ifndef SETUP_PI_EXTENSION_H
#define SETUP_PI_EXTENSION_H

#include "setup/tour.h"

/*
 * Each adds to the `extensions` of the tour's result, which has rows like its `hosts`. The first
 * makes the swap if the tour replaces, and brings an earlier one up to date. The second undoes it.
 */
void pi_extension_add(struct tour *tour);
void pi_extension_remove(struct tour *tour);

#endif
