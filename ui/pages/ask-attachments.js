// What goes with the question. In the draft, an attachment is `{ name, spec, isUpload }`.

import { call } from "../lib/api.js";
import { field, h, notice, reconcile } from "../lib/dom.js";
import { dropZone, mebibytes, upload } from "../lib/files.js";
import { chip, onEnter } from "../lib/picker.js";

/** Any that is missed goes by itself after a day, so a failure is no news. */
export function discardUploads(attachments) {
  for (const { isUpload, spec } of attachments)
    if (isUpload) call("discard_upload", { path: spec.path }).catch(() => {});
}

export class Attachments {
  #draft;
  #limit;
  #chips = h("ul", { class: "chips", "aria-label": "Attachments" });
  #news = h("div", { class: "stack tight", role: "status", hidden: true });
  #uploads = Promise.resolve();

  constructor(draft, { max_attachment_bytes: limit, cwd }) {
    this.#draft = draft;
    this.#limit = limit;
    const hint = `or drop or paste them: text or images, ${mebibytes(limit)} each`;
    this.element = h(
      "div",
      { class: "stack" },
      dropZone(hint, (files) => this.addFiles(files)),
      this.#news,
      this.#chips,
      h(
        "div",
        { class: "columns" },
        this.#entry(
          "File by its path",
          `From ${cwd}`,
          "Attach",
          (path) => path && { name: path, spec: path },
        ),
        this.#entry("Git diff against", "HEAD", "Attach diff", (typed) => {
          const base = typed || "HEAD";
          return { name: `Diff against ${base}`, spec: { source: "git_diff", base } };
        }),
      ),
    );
    this.#draw();
  }

  /** Resolves once no file is on its way. */
  settled() {
    return this.#uploads;
  }

  addFiles(files) {
    this.#uploads = this.#uploads.then(async () => {
      const faults = [];
      for (const file of files) {
        this.#say([...faults, notice(`Uploading ${file.name}…`)]);
        try {
          const { path, name } = await upload(file, this.#limit);
          this.#add({ name, spec: { path, label: name }, isUpload: true });
        } catch (error) {
          faults.push(notice(error.message, "bad"));
        }
      }
      this.#say(faults);
    });
  }

  #say(notices) {
    this.#news.replaceChildren(...notices);
    this.#news.hidden = !notices.length;
  }

  #entry(label, placeholder, verb, make) {
    const input = h("input", { placeholder, autocomplete: "off" });
    const add = () => {
      const attachment = make(input.value.trim());
      if (attachment) this.#add(attachment);
      input.value = "";
    };
    onEnter(input, add);
    return h(
      "div",
      { class: "row fields" },
      h("div", { class: "grow" }, field(label, input)),
      h("button", { type: "button", onclick: add }, verb),
    );
  }

  #others(attachment) {
    const text = JSON.stringify(attachment.spec);
    return this.#draft.attachments.filter(({ spec }) => JSON.stringify(spec) !== text);
  }

  #add(attachment) {
    this.#set([...this.#others(attachment), attachment]);
  }

  #remove(attachment) {
    discardUploads([attachment]);
    this.#set(this.#others(attachment));
    this.element.querySelector("button").focus();
  }

  #set(attachments) {
    this.#draft.attachments = attachments;
    this.#draft.changed();
    this.#draw();
  }

  #draw() {
    const render = (attachment) => chip(attachment.name, () => this.#remove(attachment));
    reconcile(this.#chips, this.#draft.attachments, render);
  }
}
