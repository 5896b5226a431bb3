// Putting a question: the method, the panel, what goes with it, and what it would cost.

import { action, empty, field, h, heading, notice, toast } from "../lib/dom.js";
import { takeDrops } from "../lib/files.js";
import { count } from "../lib/format.js";
import { documentPicker } from "../lib/picker.js";
import { Attachments, discardUploads } from "./ask-attachments.js";
import { loadDraft } from "./ask-draft.js";
import { Estimate } from "./ask-estimate.js";
import { argumentsFor, methodsFor, replyTo } from "./ask-methods.js";
import { panelSection } from "./ask-panel.js";
import { questionSection } from "./ask-question.js";

const FACTS = ["describe_project", "list_models", "list_workflows", "list_methods"];

async function loadFacts(page) {
  const [project, models, { workflows }, { methods }] = await Promise.all(
    FACTS.map((op) => page.call(op)),
  );
  const usable = models.models.filter((model) => model.usable).map((model) => model.name);
  const tiers = models.tiers.map(({ name, members }) => ({ name, members }));
  return { ...project, usable, workflows, methods, tiers, defaultTier: models.default_tier };
}

function methodChooser(methods, chosen, onChoose) {
  const choice = (method) => {
    const onchange = () => onChoose(method);
    return h(
      "label",
      { title: method.about },
      h("input", { type: "radio", name: "method", checked: method === chosen, onchange }),
      h("span", {}, method.title),
    );
  };
  const group = (title, members) =>
    members.length > 0 &&
    h("div", { class: "methods" }, h("span", { class: "hint" }, title), members.map(choice));
  return h(
    "fieldset",
    { class: "stack tight", "aria-label": "Method" },
    group(
      "Methods",
      methods.filter((method) => !method.fixed),
    ),
    group(
      "Workflows",
      methods.filter((method) => method.fixed),
    ),
  );
}

class Form {
  #sections = h("div", { class: "stack" });
  #about = h("p", { class: "muted" });
  #fault = h("div", { hidden: true });

  constructor(page, facts, conversationId) {
    this.page = page;
    this.facts = facts;
    this.draft = loadDraft(conversationId ?? "new", () => this.estimate.soon());
    this.estimate = new Estimate(page, () => this.#lack() ?? this.#call("?"));
    this.attachments = new Attachments(this.draft, facts);
    this.submit = action("Run", () => this.#run(), { class: "primary" });
    const methods = conversationId ? [replyTo(conversationId)] : methodsFor(facts);
    this.#choose(methods.find(({ key }) => key === this.draft.method) ?? methods[0]);
    const chooser = methodChooser(methods, this.method, (method) => this.#choose(method));
    this.element = h(
      "div",
      { class: "stack" },
      !conversationId && [chooser, this.#about],
      h("div", { class: "ask" }, this.#sections, this.#summary()),
    );
  }

  addFiles(files) {
    if (this.method.attachments) this.attachments.addFiles(files);
    else
      toast("This method takes no files. Store them under Knowledge, or choose another.", "warn");
  }

  #choose(method) {
    const { draft } = this;
    this.method = method;
    draft.method = method.key;
    draft.save();
    this.#about.textContent = method.about ?? "";
    const sections = [
      questionSection(method, draft),
      method.members && panelSection(method, draft, this.facts),
      method.documents && this.#material(),
    ];
    this.#sections.replaceChildren(...sections.filter(Boolean));
    this.#say(null);
    this.estimate.now();
  }

  #material() {
    const documents = documentPicker(this.page, {
      label: "Stored documents to draw on",
      placeholder: "Type part of a title",
      chosen: this.draft.documents,
      onChange: this.draft.changed,
    });
    const files = this.method.attachments && [h("h2", {}, "Attachments"), this.attachments.element];
    return h("section", { class: "card stack" }, files, documents);
  }

  #summary() {
    const cap = h("input", {
      type: "number",
      min: 0,
      step: "any",
      placeholder: this.facts.max_run_usd,
    });
    return h(
      "aside",
      { class: "card stack" },
      h("div", { class: "stack tight" }, h("h2", {}, "Estimate"), this.estimate.element),
      field("Spend at most, in US dollars", this.draft.bind(cap, this.draft, "cap")),
      this.#fault,
      h("div", { class: "row" }, this.submit, h("span", { class: "hint" }, "or Ctrl+Enter")),
    );
  }

  #say(fault) {
    this.#fault.replaceChildren(fault ? notice(fault, "bad") : "");
    this.#fault.hidden = !fault;
  }

  #lack() {
    const { isPicked, members } = this.draft;
    return this.method.members && isPicked && !members.length ? "Add a panellist." : null;
  }

  #call(standIn) {
    return [this.method.op, argumentsFor(this.method, this.draft, standIn)];
  }

  #isBlank() {
    const texts = this.method.hasSteps ? this.draft.texts : this.draft.texts.slice(0, 1);
    return !this.method.isTextOptional && !texts.join("").trim();
  }

  async #run() {
    this.#say(null);
    if (this.#isBlank()) {
      this.#sections.querySelector("textarea").focus();
      return this.#say(`Write the ${this.method.label.toLowerCase()} first.`);
    }
    if (this.#lack()) return this.#say(this.#lack());
    await this.attachments.settled();
    if (await this.estimate.now()) return this.#say("Raise the cap, or choose a cheaper panel.");
    try {
      const { run_id } = await this.page.call(...this.#call());
      this.#clear();
      location.hash = `#/runs/${run_id}`;
    } catch (error) {
      this.#say(error.message);
    }
  }

  /** The run has its own copy of what it was sent. The panel and the cap stay for the next one. */
  #clear() {
    const { draft, method } = this;
    draft.texts = [""];
    delete draft.options.context;
    if (method.documents) draft.documents = [];
    if (method.attachments) discardUploads(draft.attachments.splice(0));
    draft.save();
  }
}

function nobodyToAsk() {
  const link = h("a", { class: "button primary", href: "#/providers" }, "Set up a provider");
  const text = "One API key, one signed-in agent CLI or one local server is enough.";
  return h("div", { class: "card" }, empty("There is nobody to ask yet", text, link));
}

async function conversationSoFar(page, id) {
  const { conversations } = await page.call("list_conversations");
  const found = conversations.find(({ conversationId }) => conversationId === id);
  if (!found) return null;
  return h(
    "p",
    { class: "notice" },
    "Continuing ",
    h("a", { href: `#/runs/${found.run_id}` }, found.title),
    `, with ${count(found.remainingMessages, "message")} left.`,
  );
}

export async function mount(root, page) {
  const conversationId = page.query.get("conversation");
  const body = h("div", {}, h("p", { class: "muted" }, "Looking for panellists…"));
  const soFar = conversationId && (await conversationSoFar(page, conversationId));
  root.append(heading("Ask"), ...(soFar ? [soFar] : []), body);

  let form, shown;
  const { signal } = page;
  const onKey = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form?.submit.click();
  };
  // A copy from a word processor brings a picture of the text too.
  const onPaste = ({ clipboardData: { files, types } }) => {
    if (files.length && !types.includes("text/rtf")) form?.addFiles([...files]);
  };
  addEventListener("keydown", onKey, { signal });
  addEventListener("paste", onPaste, { signal });
  takeDrops(root, signal, (files) => form?.addFiles(files));

  const refresh = async () => {
    const facts = await loadFacts(page);
    if (JSON.stringify(facts) === shown) return form?.estimate.soon();
    shown = JSON.stringify(facts);
    form = facts.usable.length ? new Form(page, facts, conversationId) : null;
    body.replaceChildren(form?.element ?? nobodyToAsk());
  };
  await page.live(refresh, { on: "settings", restMs: 1000 });
}
