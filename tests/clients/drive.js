// Takes an official client through one conversation, and prints what it saw as JSON.
// Usage: node drive.js PLAN, where PLAN is the JSON that tests/e2e/test_mcp_clients.py writes.
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { URL } from "node:url";

const identity = { name: "drive", version: "1" };

// A server with a `url` is reached over HTTP, and any other is started.
function transport(server, Stdio, Http) {
  const { url, headers } = server;
  return url ? new Http(new URL(url), { requestInit: { headers } }) : new Stdio(server);
}

async function connectSdk(server) {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const { StreamableHTTPClientTransport } =
    await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
  const client = new Client(identity);
  await client.connect(transport(server, StdioClientTransport, StreamableHTTPClientTransport));
  return { client, call: (params, options) => client.callTool(params, undefined, options) };
}

async function connectClient(server, mode) {
  const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const client = new Client(identity, { versionNegotiation: { mode } });
  await client.connect(transport(server, StdioClientTransport, StreamableHTTPClientTransport));
  return { client, call: (params, options) => client.callTool(params, options) };
}

// Cancels at the first sign of progress, and gives the state that the run ends in.
async function cancel(call, args, otherRun) {
  const controller = new AbortController();
  const options = { signal: controller.signal, onprogress: () => controller.abort() };
  await call({ name: "panel", arguments: args }, options).catch((error) => {
    if (!controller.signal.aborted) throw error;
  });
  for (;;) {
    const { runs } = (await call({ name: "get_run", arguments: {} })).structuredContent;
    const { state } = runs.find((run) => run.run_id !== otherRun);
    if (state !== "running") return state;
    await sleep(50);
  }
}

const plan = JSON.parse(process.argv[2]);
const connect = plan.library === "sdk" ? connectSdk : connectClient;
const { client, call } = await connect(plan.server, plan.mode);

const tools = (await client.listTools()).tools.map((tool) => tool.name);
const progress = [];
const onprogress = (note) => progress.push(note.progress);
const reply = await call({ name: "consult", arguments: plan.consult }, { onprogress });
const result = reply.structuredContent;
const { contents } = await client.readResource({ uri: result.manifest[0].resource_uri });
const stopped = await cancel(call, plan.cancel, result.run_id);
const version = client.getNegotiatedProtocolVersion?.() ?? client.transport.protocolVersion;
await client.close();

const resource = contents[0].text;
console.log(JSON.stringify({ tools, progress, result, resource, stopped, version }));
