// What consult is told about the Pi session that started it.
import { join } from "node:path";
import {
  CONFIG_DIR_NAME,
  convertToLlm,
  getAgentDir,
  serializeConversation,
} from "@earendil-works/pi-coding-agent";

// /skill:NAME pastes the skill into the user's message, and a model reads one as a file.
const PASTED_SKILL = /<skill name="[^"]+" location="[^"]+">\n[\s\S]*?\n<\/skill>/g;
const readsSkill = (block) =>
  block.type === "toolCall" && JSON.stringify(block.arguments).includes("SKILL.md");

/** The current branch as the model sees it, after any compaction, with no skills in it. */
export function conversation(ctx) {
  const messages = convertToLlm(ctx.sessionManager.buildSessionProjection().messages);
  const skillReads = messages
    .flatMap((message) => (message.role === "assistant" ? message.content : []))
    .filter(readsSkill)
    .map((call) => call.id);
  const spoken = messages.filter(
    (message) => message.role !== "system" && !skillReads.includes(message.toolCallId),
  );
  return serializeConversation(spoken).replace(PASTED_SKILL, "");
}

/** Where pi-consult's configuration may be. consult reads and checks it. */
export function places(ctx) {
  return {
    own_file: join(getAgentDir(), "pi-consult.json"),
    global_settings: join(getAgentDir(), "settings.json"),
    project_settings: join(ctx.cwd, CONFIG_DIR_NAME, "settings.json"),
    project_trusted: ctx.isProjectTrusted(),
  };
}

const idOf = (model) => `${model.provider}/${model.id}`;

const termsOf = (model) => ({
  pricing: {
    input_usd_per_mtok: model.cost.input,
    output_usd_per_mtok: model.cost.output,
    cached_input_usd_per_mtok: model.cost.cacheRead,
    cache_write_usd_per_mtok: model.cost.cacheWrite,
  },
  context_window: model.contextWindow,
  max_output_tokens: model.maxTokens,
  reasoning: model.reasoning,
});

/** The models that Pi is signed in to, and which of them the user has chosen for this session. */
export function models(ctx) {
  const available = ctx.modelRegistry.getAvailable();
  const terms = Object.fromEntries(available.map((model) => [idOf(model), termsOf(model)]));
  const chosen = [ctx.model, ...ctx.scopedModels.map((scoped) => scoped.model)];
  const seats = new Set(chosen.filter(Boolean).map(idOf));
  return { models: terms, seats: [...seats].filter((id) => id in terms) };
}
