#include "cli/command.h"

const struct command command_ask = {.name = "ask", .op = "ask_agent"};
const struct command command_agents = {.name = "agents", .op = "list_agents"};
const struct command command_doctor = {.name = "doctor", .op = "doctor"};
