#include "ops/table.h"

const struct op op_ask_agent = {
    .name = "ask_agent", .group = "agents", .summary = "", .params = PARAMS(&param_dry_run)};
const struct op op_ask_agents = {
    .name = "ask_agents", .group = "agents", .summary = "", .params = PARAMS(&param_dry_run)};
const struct op op_list_agents = {
    .name = "list_agents", .group = "agents", .summary = "", .params = PARAMS(&param_dry_run)};
const struct op op_doctor = {
    .name = "doctor", .group = "agents", .summary = "", .params = PARAMS(&param_dry_run)};
