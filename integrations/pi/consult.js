// /consult for Pi. The stages, limits and checks are all in the consult program.
import { stripVTControlCharacters as plain } from "node:util";
import { matchesKey } from "@earendil-works/pi-tui";
import { ask } from "./bridge.js";
import { conversation, models, places } from "./session.js";

const USAGE = "Usage: /consult WORKFLOW [--context] [prompt], --resume RUN [CAP_USD], or --cancel";

function tell(ctx, text, level) {
  if (ctx.hasUI) ctx.ui.notify(plain(text), level);
  else console.error(plain(text));
}

const list = (ctx) => ask(ctx, { tool: "list_workflows", pi: places(ctx) });

async function showWorkflows(ctx) {
  const reply = await list(ctx);
  if (reply.type === "failure") return tell(ctx, reply.message, "error");
  const rows = reply.result.workflows.map(({ name, description }) => `${name}  ${description}`);
  tell(ctx, [USAGE, ...rows].join("\n"), "info");
}

async function completions(ctx, typed) {
  const [, name, flag] = typed.match(/^\s*(\S*)(?:\s+(\S*))?$/) ?? [];
  if (name === undefined) return null;
  if (flag !== undefined) {
    const fits = flag.startsWith("-") && "--context".startsWith(flag);
    return fits ? [{ value: `${name} --context `, label: "--context" }] : null;
  }
  const items = ((await list(ctx)).result?.workflows ?? [])
    .filter((workflow) => workflow.name.startsWith(name))
    .map((each) => ({ value: each.name, label: each.name, description: plain(each.description) }));
  return items.length ? items : null;
}

function requestFor(ctx, typed) {
  const pi = { ...places(ctx), ...models(ctx) };
  const [first, run_id, max_run_usd] = typed.split(/\s+/);
  if (first === "--resume") return { tool: "resume_run", arguments: { run_id, max_run_usd }, pi };

  const [, workflow, flag, prompt] = typed.match(/^(\S+)(\s+--context(?!\S))?\s*(.*)$/s);
  const text = conversation(ctx);
  return {
    tool: "run_workflow",
    arguments: { workflow, prompt, context: flag && text },
    pi: flag ? pi : { ...pi, conversation: text },
  };
}

async function watch(ctx, request, controller) {
  let stage = "Starting";
  const onEvent = ({ event, message }) => {
    if (event === "run_progress") stage = message;
    if (!controller.signal.aborted) ctx.ui.setStatus("consult", `consult: ${stage} (Esc cancels)`);
  };
  const stopListening = ctx.ui.onTerminalInput((key) => {
    if (!matchesKey(key, "escape")) return undefined;
    controller.abort();
    return { consume: true };
  });
  const reply = await ask(ctx, request, { signal: controller.signal, onEvent });
  stopListening();
  return reply;
}

export default function (pi) {
  let session; // completion is given no context of its own
  let running;

  async function handler(args, ctx) {
    const typed = args.trim();
    if (!typed) return showWorkflows(ctx);
    if (typed === "--cancel") return running?.abort();
    if (running) return tell(ctx, "A workflow is running. Wait, or /consult --cancel.", "error");

    const request = requestFor(ctx, typed);
    running = new AbortController();
    const { signal } = running;
    const reply = await watch(ctx, request, running).finally(() => (running = undefined));
    if (signal.reason === "shutdown") return;
    ctx.ui.setStatus("consult", undefined);
    if (reply.type === "failure") {
      const hint = reply.run_id ? `\nTo go on with it: /consult --resume ${reply.run_id}` : "";
      return tell(ctx, reply.message + hint, signal.aborted ? "warning" : "error");
    }
    pi.sendMessage(
      { customType: "consult", content: plain(reply.message), display: true },
      { triggerTurn: !signal.aborted, deliverAs: "followUp" },
    );
    if (!ctx.hasUI) await ctx.waitForIdle(); // or `pi -p` would end before the turn does
  }

  pi.on("session_start", (_event, ctx) => void (session = ctx));
  pi.on("session_shutdown", () => running?.abort("shutdown"));
  pi.registerCommand("consult", {
    description: "Run a workflow of other models: WORKFLOW [--context] [prompt]",
    getArgumentCompletions: (typed) => (session ? completions(session, typed) : null),
    handler,
  });
}
