// Starts consult for one request, and makes the model calls that it asks for. See docs/pi.md.
import { spawn } from "node:child_process";
import process from "node:process";
import start from "./program.js";

const PROTOCOL = 1;

async function complete(registry, call, signal) {
  try {
    const model = registry.find(call.provider, call.model);
    if (!model) throw new Error(`Pi has no model ${call.provider}/${call.model}`);
    const context = {
      systemPrompt: call.system,
      messages: [{ role: "user", content: call.prompt, timestamp: Date.now() }],
    };
    const options = {
      signal,
      maxTokens: call.max_output_tokens,
      reasoning: call.effort,
      maxRetries: 0,
    };
    const reply = await registry.streamSimple(model, context, options).result();
    const texts = reply.content.filter((block) => block.type === "text").map(({ text }) => text);
    const { stopReason: stop, errorMessage: error, usage } = reply;
    return { text: texts.join("\n"), stop, error, usage };
  } catch (error) {
    return { stop: "error", error: error.message };
  }
}

// readline would also split at U+2028, which JSON may hold as it is.
async function* messagesOf(stream) {
  let rest = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** Resolves to consult's last line, whose `type` is "result" or "failure". It never rejects. */
export async function ask(ctx, request, { signal, onEvent } = {}) {
  const program = process.env.CONSULT_BIN || start.program;
  const env = { ...start.env, ...process.env };
  const child = spawn(program, ["workflows", "--hosted"], { cwd: ctx.cwd, env });
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const calls = new Map();
  let trouble = "";
  child.on("error", (error) => (trouble += error.message));
  child.stderr.on("data", (text) => (trouble += text));
  child.stdin.on("error", () => {}); // it has ended, which the loop below reports
  const closed = new Promise((resolve) => child.on("close", resolve));
  signal?.addEventListener("abort", () => child.kill("SIGINT"));

  send({ protocol: PROTOCOL, ...request });
  try {
    for await (const message of messagesOf(child.stdout)) {
      const { type, id } = message;
      if (type === "result" || type === "failure") return message;
      if (type === "event") onEvent?.(message.event);
      if (type === "cancel") calls.get(id)?.abort();
      if (type === "call") {
        calls.set(id, new AbortController());
        complete(ctx.modelRegistry, message, calls.get(id).signal).then((reply) =>
          send({ id, ...reply }),
        );
      }
    }
    await closed;
  } catch (error) {
    trouble += error.message;
    child.kill();
  } finally {
    calls.forEach((call) => call.abort());
  }
  const cause = trouble.trim() || "it was stopped";
  return {
    type: "failure",
    message: `consult gave no result (${cause}). Check that it is on PATH, or set CONSULT_BIN.`,
  };
}
