// Building elements. A string is always text, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** `onclick` and the like are listeners. False and null are left out, as attributes or children. */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function heading(title, ...beside) {
  return h("div", { class: "row spread" }, h("h1", {}, title), beside);
}

/** `tone` is good, warn, bad or busy. */
export function badge(text, tone = "") {
  return h("span", { class: `badge ${tone}` }, text);
}

/** One of the product's messages, in which `backticks` mark a command. */
export function sentence(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

export function notice(text, tone = "") {
  return h("p", { class: `notice ${tone}`, role: tone === "bad" && "alert" }, sentence(text));
}

export function empty(title, text, ...actions) {
  return h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, sentence(text)), actions);
}

let lastId = 0;

/** A control with its label, and perhaps a hint. */
export function field(label, control, hint) {
  control.id ||= `field-${++lastId}`;
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return h(
    "div",
    { class: "field" },
    h("label", { for: control.id }, label),
    control,
    hint && h("p", { class: "hint", id: `${control.id}-hint` }, sentence(hint)),
  );
}

/** `choices` are values, or pairs of value and label. */
export function select(choices, value, attributes = {}) {
  const options = choices.map((choice) => {
    const [key, label] = Array.isArray(choice) ? choice : [choice, choice];
    return h("option", { value: key, selected: key === value }, label);
  });
  return h("select", attributes, options);
}

export function toast(text, tone = "good") {
  const element = notice(text, tone);
  document.getElementById("toasts").append(element);
  setTimeout(() => element.remove(), tone === "good" ? 4000 : 12000);
}

/** A button that is held while its work goes on, and shows the failure if there is one. */
export function action(label, work, attributes = {}) {
  const button = h("button", { type: "button", ...attributes }, label);
  button.addEventListener("click", async () => {
    // `disabled` would drop the keyboard's focus.
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    try {
      await work();
    } catch (error) {
      if (error.name !== "AbortError") toast(error.message, "bad");
    } finally {
      button.ariaDisabled = null;
    }
  });
  return button;
}

/** Resolves to whether the user chose `verb`. */
export function confirmed(question, verb) {
  const buttons = [
    h("button", { value: "", autofocus: true }, "Keep"),
    h("button", { value: "yes", class: "danger" }, verb),
  ];
  const dialog = h(
    "dialog",
    { class: "card", "aria-label": question },
    h("div", { class: "stack" }, h("p", {}, question), h("div", { class: "row" }, buttons)),
  );
  for (const button of buttons) button.addEventListener("click", () => dialog.close(button.value));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/**
 * Makes `parent` hold an element for each item. One whose item is as it was is left alone, so a
 * refresh disturbs neither the focus nor a selection.
 */
export function reconcile(parent, items, render) {
  const kept = new Map([...parent.children].map((child) => [child.itemText, child]));
  const wanted = items.map((item) => {
    const itemText = JSON.stringify(item);
    const element = kept.get(itemText) ?? Object.assign(render(item), { itemText });
    kept.delete(itemText);
    return element;
  });
  const stays = new Set(wanted);
  for (const child of [...parent.children]) if (!stays.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const element of wanted) {
    if (element === next) next = next.nextElementSibling;
    else parent.insertBefore(element, next);
  }
}
