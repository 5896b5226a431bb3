/* For the commands that run these operations themselves, to choose their own exit codes. */
#ifndef OPS_TABLE_INSTALL_H
#define OPS_TABLE_INSTALL_H

#include "ops/table.h"

extern const struct param *const install_params[], *const uninstall_params[],
                                                       *const settings_params[];

#endif
