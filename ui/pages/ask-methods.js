// What can be asked for, and how a draft becomes a call.

const EFFORT = {
  name: "effort",
  label: "Effort",
  choices: [
    ["", "Usual"],
    ["low", "Low"],
    ["medium", "Medium"],
    ["high", "High"],
  ],
};
const ROUNDS = { name: "max_rounds", label: "Most rounds", type: "number", min: 1, max: 10 };
const PRESET = {
  name: "preset",
  label: "Preset",
  choices: [["", "Usual"], "quick", "balanced", "research", "factcheck"],
};

// `text` and `members` name arguments. `ownPanel` says who sits when a method takes no tier.
const PANEL = {
  text: "prompt",
  label: "Question",
  members: "models",
  attachments: true,
  documents: true,
  options: [EFFORT],
};
const DELPHI = { ...PANEL, ownPanel: "The preset's panel", options: [PRESET, ROUNDS, EFFORT] };

const PANEL_METHODS = [
  { ...PANEL, op: "consult", about: "One verdict, with the dissent kept" },
  {
    ...PANEL,
    op: "panel",
    about: "Each answer, side by side",
    options: [EFFORT, { name: "peer_rank", label: "Members rank each other", type: "checkbox" }],
  },
  {
    ...PANEL,
    op: "refine",
    about: "Rounds, until an arbiter is satisfied",
    options: [ROUNDS, EFFORT],
  },
  {
    ...PANEL,
    op: "sequence",
    about: "Questions that build on each other",
    text: "prompts",
    hasSteps: true,
  },
  { ...PANEL, op: "vote", about: "For a question with one short answer" },
  {
    ...DELPHI,
    op: "delphi_query",
    about: "Agreement counted claim by claim",
    text: "question",
  },
  {
    ...DELPHI,
    op: "delphi_factcheck",
    about: "One claim, against the web",
    text: "claim",
    label: "Claim",
  },
];

function review({ cwd }) {
  return {
    op: "review_changes",
    about: "Findings on your git changes",
    text: "focus",
    label: "What to look hardest at",
    isTextOptional: true,
    members: "agents",
    ownPanel: "Every signed-in CLI, or else auto",
    options: [
      { name: "cwd", label: "Repository", type: "text", placeholder: cwd },
      { name: "base", label: "Since branch", type: "text", placeholder: "Uncommitted work only" },
      EFFORT,
    ],
  };
}

function chat({ chat_modes, usable }) {
  return {
    op: "consult_agent",
    about: "One model, with follow-ups",
    text: "question",
    label: "Question",
    documents: true,
    options: [
      { name: "model", label: "Model", type: "text", placeholder: "The usual one", offers: usable },
      { name: "mode", label: "Mode", choices: chat_modes },
      { name: "context", label: "Code or errors to go with it", type: "textarea" },
    ],
  };
}

function workflow({ name, description, context }) {
  const material = { name: "context", label: "Text to work on", type: "textarea" };
  return {
    op: "run_workflow",
    key: `workflow:${name}`,
    fixed: { workflow: name },
    title: name,
    about: description || "A workflow",
    text: "prompt",
    label: "Request",
    isTextOptional: true,
    options: context ? [material, EFFORT] : [EFFORT],
  };
}

/** A tool that needs nothing but a prompt gets a form, even if none is written for it above. */
function takesPrompt({ is_tool, inputSchema }) {
  return is_tool && String(inputSchema.required) === "prompt";
}

function plainForm({ name, summary, inputSchema: { properties } }) {
  return {
    ...PANEL,
    op: name,
    about: summary,
    members: properties.models && properties.tier && "models",
    attachments: "attachments" in properties,
    documents: "docIds" in properties,
    options: [ROUNDS, EFFORT].filter((option) => option.name in properties),
  };
}

export function methodsFor(facts) {
  const written = [...PANEL_METHODS, review(facts), chat(facts)];
  const others = facts.methods
    .filter((method) => takesPrompt(method) && !written.some(({ op }) => op === method.name))
    .map(plainForm);
  const titleOf = (op) => facts.methods.find(({ name }) => name === op).title;
  return [...written, ...others, ...facts.workflows.map(workflow)].map((form) => ({
    key: form.op,
    title: titleOf(form.op),
    ...form,
  }));
}

export function replyTo(conversationId) {
  return {
    op: "continue_conversation",
    fixed: { conversationId },
    text: "message",
    label: "Message",
    documents: true,
    options: [],
  };
}

function panelArguments(method, { isPicked, members, tier }) {
  if (!method.members) return {};
  if (!isPicked) return method.ownPanel ? {} : { tier: tier || null };
  if (method.members === "agents") return { agents: members.map(({ model }) => model) };
  return { models: members.map(({ model, stance }) => (stance ? { model, stance } : model)) };
}

/** Where the question is still blank, `standIn` takes its place. */
export function argumentsFor(method, draft, standIn = null) {
  const steps = draft.texts.filter((text) => text.trim());
  const text = draft.texts[0].trim() ? draft.texts[0] : standIn;
  const list = (isTaken, items) => (isTaken && items.length ? items : null);
  const given = {
    ...method.fixed,
    [method.text]: method.hasSteps ? (list(true, steps) ?? [standIn]) : text,
    ...panelArguments(method, draft),
    ...Object.fromEntries(method.options.map(({ name }) => [name, draft.options[name] || null])),
    attachments: list(
      method.attachments,
      draft.attachments.map(({ spec }) => spec),
    ),
    docIds: list(
      method.documents,
      draft.documents.map(({ id }) => id),
    ),
    max_run_usd: draft.cap || null,
  };
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
}
