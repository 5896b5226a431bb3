/* The workflows, as MCP prompts: hosts offer those to people as slash commands, and not to models.
 */
#ifndef MCP_PROMPTS_H
#define MCP_PROMPTS_H

#include "mcp/request.h"

void mcp_prompts_list(struct mcp_request *request);

/* Runs the workflow. Returns when it has ended, which for a long one is after the answer. */
void mcp_prompts_get(struct mcp_request *request);

#endif
