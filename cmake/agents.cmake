# The rows of `agents` in data/catalog.json are the one list of agent CLIs. This writes it as C, so
# that a row with no file in src/backends/agents/ fails to link.
set(catalog_path ${PROJECT_SOURCE_DIR}/data/catalog.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${catalog_path})
file(READ ${catalog_path} catalog)

# string(JSON) would lose their order. No row holds an object.
string(REGEX MATCH "\"agents\": *{(([^{}]*{[^{}]*})*)" section "${catalog}")
string(REGEX REPLACE "[^\"]*\"([^\"]+)\": *{[^{}]*}" "\\1;" names "${CMAKE_MATCH_1}")
list(REMOVE_ITEM names "")

list(JOIN names ", agent_" declared)
list(JOIN names ", &agent_" listed)
list(POP_BACK names last)
list(JOIN names ", " others)
file(CONFIGURE OUTPUT agents_listed.c @ONLY CONTENT [[
#include "backends/agents/agent.h"
#include "backends/agents/agents.h"

extern const struct agent agent_@declared@;
const struct agent *const agent_list[] = {&agent_@listed@, NULL};
const char agents_in_words[] = "@others@ or @last@";
]])
target_sources(consult_backends PRIVATE ${PROJECT_BINARY_DIR}/agents_listed.c)
