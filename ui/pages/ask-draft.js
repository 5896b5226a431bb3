// What the user has filled in so far. It is kept for each tab, so tabs do not overwrite each other.

export function loadDraft(name, onChange) {
  const key = `draft:${name}`;
  const draft = {
    method: "consult",
    texts: [""],
    tier: "",
    isPicked: false,
    members: [],
    attachments: [],
    documents: [],
    options: {},
    cap: "",
    ...JSON.parse(sessionStorage.getItem(key)),

    save() {
      try {
        sessionStorage.setItem(key, JSON.stringify(draft));
      } catch {
        // It is too long for the browser's storage, and still in the form.
        sessionStorage.removeItem(key);
      }
    },

    changed() {
      draft.save();
      onChange();
    },

    /** Keeps `holder[property]`, which is somewhere in the draft, equal to the control's value. */
    bind(control, holder, property) {
      const state = control.type === "checkbox" ? "checked" : "value";
      if (holder[property]) control[state] = holder[property];
      control.addEventListener("input", () => {
        holder[property] = control[state];
        draft.changed();
      });
      return control;
    },
  };
  return draft;
}
