// What the sections of the Providers page are built from. A part is `{element, update(state)}`.
// Its controls are made once, so a refresh never takes away what is being typed.

import { action, badge, field, h, reconcile, select, sentence, toast } from "../lib/dom.js";

let lastId = 0;

export function section(title, about, ...content) {
  return h(
    "section",
    { class: "part", "aria-label": title },
    h("header", {}, h("h2", {}, title), h("p", { class: "hint" }, sentence(about))),
    h("div", { class: "card stack" }, content),
  );
}

/** A list with a lasting part for each name that `namesIn(state)` gives. */
export function partList(namesIn, create) {
  const parts = new WeakMap();
  const element = h("ul", { class: "entries" });
  const update = (state) => {
    reconcile(element, namesIn(state), (name) => {
      const part = create(name);
      parts.set(part.element, part);
      return part.element;
    });
    for (const child of element.children) parts.get(child).update(state);
  };
  return { element, update };
}

/** A line for a failure, which is tied to the control that it is about. */
export function errorLine() {
  const element = h("p", { class: "error", role: "alert", id: `error-${++lastId}`, hidden: true });
  let blamed;
  const show = (message, control) => {
    blamed?.removeAttribute("aria-invalid");
    blamed = control;
    control?.setAttribute("aria-invalid", "true");
    control?.setAttribute("aria-errormessage", element.id);
    element.replaceChildren(...sentence(message));
    element.hidden = !message;
  };
  return { element, show };
}

/** A failure of `submit` is shown in `problem`, against the control that `blame(message)` gives. */
export function form({ submit, problem, blame }, ...content) {
  const element = h("form", { class: "stack tight", autocomplete: "off" }, content);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      problem.show("");
      await submit();
    } catch (error) {
      if (error.name !== "AbortError") problem.show(error.message, blame(error.message));
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

export function textInput(attributes = {}) {
  return h("input", { spellcheck: "false", autocapitalize: "off", ...attributes });
}

export function splitNames(text, separator = ",") {
  return text
    .split(separator)
    .map((name) => name.trim())
    .filter(Boolean);
}

export function usableModels({ catalog }) {
  return catalog?.models.filter((model) => model.usable).map((model) => model.name) ?? [];
}

/** Offers `names()` as completions for what follows the input's last comma. */
export function completions(input, names) {
  const list = h("datalist", { id: `names-${++lastId}` });
  const offer = () => {
    const before = input.value.match(/^.*,\s*|/)[0];
    const unused = names().filter((name) => !splitNames(before).includes(name));
    reconcile(
      list,
      unused.map((name) => before + name),
      (value) => h("option", { value }),
    );
  };
  input.setAttribute("list", list.id);
  input.addEventListener("focus", offer);
  input.addEventListener("input", offer);
  return list;
}

/** What is wrong with asking these panellists, as far as the catalogue can tell. */
function doubts(names, { catalog }) {
  return names.flatMap((name) => {
    const model = catalog?.models.find((candidate) => candidate.name === name);
    if (model) return model.usable ? [] : [model.note];
    const known =
      !catalog || name.includes("/") || catalog.models.some((m) => m.name === `cli/${name}`);
    return known ? [] : [`"${name}" is not among the models listed. Check its spelling.`];
  });
}

const listOf = (value) => [value ?? []].flat();
const asList = (names) => (names.length ? JSON.stringify(names) : "");

const TEXT = {
  make: () => textInput(),
  show: (control, value) => (control.value = value ?? ""),
  read: ({ value }) => value.trim() && JSON.stringify(value.trim()),
};

/**
 * The kinds of setting. `make` gives the control, `show` puts a value in it, and `read` gives the
 * text to save, or "" for the default. `models` lists the panellists that a value names.
 */
export const KINDS = {
  text: TEXT,
  model: { ...TEXT, models: listOf },
  models: {
    ...TEXT,
    show: (control, value) => (control.value = listOf(value).join(", ")),
    read: ({ value }) => asList(splitNames(value)),
    models: listOf,
  },
  lines: {
    make: () => h("textarea", { rows: 3, spellcheck: "false" }),
    show: (control, value) => (control.value = listOf(value).join("\n")),
    read: ({ value }) => asList(splitNames(value, "\n")),
  },
  dollars: {
    ...TEXT,
    make: () => textInput({ inputmode: "decimal" }),
    read: ({ value }) =>
      value
        .trim()
        .replace(/^\$\s*/, "")
        .replace(/^\./, "0."),
  },
  choice: {
    ...TEXT,
    make: () => select([]),
    show(control, value, choices) {
      const all = choices.some(([key]) => key === value) ? choices : [[value, value], ...choices];
      reconcile(control, all, ([key, label]) => h("option", { value: key }, label));
      control.value = value;
    },
  },
  switch: {
    make: () => h("input", { type: "checkbox", role: "switch" }),
    show: (control, value) => (control.checked = value),
    read: ({ checked }) => String(checked),
    savesAtOnce: true,
  },
};

/** A source is a file, "default", or the name of a variable. */
const isOverridden = (item) => /^[A-Z_]+$/.test(item.source);

function remarks(item, kind, state) {
  if (!isOverridden(item)) return doubts(kind.models?.(item.value) ?? [], state);
  return [`\`${item.source}\` overrides this. Unset that variable to change it here.`];
}

/** The field, with `beside` on the control's line and `problem` straight under it. */
function layOut({ label, hint, placeholder }, control, beside, problem) {
  const labelled = field(label, control, hint);
  const line = h("div", { class: "control" }, beside);
  control.replaceWith(line, problem.element);
  line.prepend(control);
  if (placeholder) control.placeholder = placeholder;
  return labelled;
}

/**
 * The form for one setting. Besides `key`, `label` and `kind`, a row may have `hint`, `placeholder`,
 * `choices(state)`, `item(state)` for a key that is not listed, and `reset`: that button's name, or "".
 */
export function settingForm(session, row) {
  const { key, label, kind = KINDS.text, reset: resetName = "Reset" } = row;
  const control = kind.make();
  const problem = errorLine();
  const notes = h("div", { class: "stack tight notes" });
  const save = h(
    "button",
    { class: "primary", "aria-label": `Save: ${label}`, hidden: true },
    "Save",
  );
  let state;
  let isEdited = false;

  const update = (latest) => {
    state = latest;
    const item = row.item?.(state) ?? state.settings.get(key);
    if (!isEdited) kind.show(control, item.value, row.choices?.(state));
    control.readOnly = isOverridden(item);
    save.hidden = !isEdited || Boolean(kind.savesAtOnce);
    reset.hidden = isEdited || item.source !== "config.json" || !resetName;
    reconcile(notes, remarks(item, kind, state), (text) =>
      h("p", { class: "hint" }, badge("Note", "warn"), " ", sentence(text)),
    );
  };
  const setEdited = (flag) => {
    isEdited = flag;
    if (!flag) problem.show("");
    update(state);
  };
  const write = async (text) => {
    const typed = kind.read(control);
    try {
      await session.change(key, text);
    } catch (error) {
      // A switch shows what is so, and a refused one has changed nothing.
      if (kind.savesAtOnce) setEdited(false);
      throw error;
    }
    if (element.contains(document.activeElement)) control.focus();
    // The user may have typed on meanwhile.
    setEdited(isEdited && kind.read(control) !== typed);
    if (isEdited && kind.savesAtOnce) await write(kind.read(control));
    else toast(`Saved: ${label}.`);
  };

  const reset = action(resetName, () => write(""), {
    class: "quiet",
    "aria-label": `${resetName}: ${label}`,
  });
  const offers = kind.models && completions(control, () => usableModels(state));
  const labelled = layOut(row, control, [save, reset, offers], problem);
  const submit = () => control.readOnly || write(kind.read(control));
  const element = form({ submit, problem, blame: () => control }, labelled, notes);
  control.addEventListener("input", () => {
    setEdited(true);
    if (kind.savesAtOnce) element.requestSubmit();
  });
  control.addEventListener("keydown", (event) => event.key === "Escape" && setEdited(false));
  return { element, update };
}

/** A form for each row, as one part. */
export function settingForms(session, rows) {
  const forms = rows.map((row) => settingForm(session, row));
  return {
    element: h(
      "div",
      { class: "settings" },
      forms.map((each) => each.element),
    ),
    update: (state) => forms.forEach((each) => each.update(state)),
  };
}

/** A button that shows and hides `editor`, which starts hidden. */
export function editButton(name, editor) {
  const button = h("button", { "aria-label": `Edit ${name}`, "aria-expanded": "false" }, "Edit");
  editor.hidden = true;
  button.addEventListener("click", () => {
    editor.hidden = !editor.hidden;
    button.ariaExpanded = !editor.hidden;
    if (!editor.hidden) editor.querySelector("input").focus();
  });
  return button;
}

/** The name for a new provider or tier. Saving under one that is taken would replace its owner. */
export function newName(typed, taken) {
  const name = typed.trim();
  if (!/^[a-z][\w-]*$/i.test(name))
    throw new Error("A name starts with a letter, and holds only letters, digits, - and _.");
  if (taken.includes(name)) throw new Error(`The name ${name} is taken. Choose another.`);
  return name;
}
