// Getting files from the user to the server, which may be on another machine.

import { ApiError, post } from "./api.js";
import { h } from "./dom.js";

const MIB = 1024 * 1024;

export function mebibytes(bytes) {
  return `${bytes / MIB} MiB`;
}

/** Resolves to `{ path, name }`: where the file waits on the server, and its name made safe. */
export async function upload(file, limit) {
  const refusal = (message) => new ApiError({ code: "invalid_input", message });
  if (file.size > limit)
    throw refusal(`${file.name} is larger than the limit of ${mebibytes(limit)}.`);
  // A dropped folder looks like a file until it is read.
  await (file.size ? file.slice(0, 1) : file).arrayBuffer().catch(() => {
    throw refusal(`${file.name} cannot be read. If it is a folder, choose the files in it.`);
  });
  return post(`uploads?${new URLSearchParams({ name: file.name })}`, file);
}

/** A place to drop files, with a button for those who would rather choose them. */
export function dropZone(hint, onFiles) {
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    onFiles([...input.files]);
    input.value = "";
  });
  const choose = h("button", { type: "button", onclick: () => input.click() }, "Choose files");
  return h("div", { class: "drop" }, choose, h("span", { class: "hint" }, hint), input);
}

/** Takes files dropped anywhere, since a near miss would make the browser leave the page. */
export function takeDrops(root, signal, onFiles) {
  const on = (name, then) => {
    const listener = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      root.classList.toggle("dropping", name === "dragover");
      then?.([...event.dataTransfer.files]);
    };
    addEventListener(name, listener, { signal });
  };
  on("dragover");
  on("dragleave");
  on("drop", onFiles);
}
