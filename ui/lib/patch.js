// Bringing elements up to date in place, which keeps scrolling, focus, selection and open folds.

const isSameKind = (a, b) => a.nodeName === b.nodeName && a.dataset?.key === b.dataset?.key;

function patchText(node, text) {
  if (node.data === text) return;
  // Setting `data` would collapse a selection within it.
  let same = 0;
  while (same < text.length && node.data[same] === text[same]) same++;
  node.replaceData(same, node.length - same, text.slice(same));
}

function patchAttributes(element, wanted) {
  for (const name of new Set([...element.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    // Whether a fold is open is the reader's choice.
    if (name === "open" || value === element.getAttribute(name)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

/** Makes `node` like `wanted`, which it takes apart. A child with `data-key` survives a move. */
export function patch(node, wanted) {
  if (node.nodeType === Node.TEXT_NODE) return patchText(node, wanted.data);
  if (node.isEqualNode(wanted)) return;
  patchAttributes(node, wanted);
  let next = node.firstChild;
  const dropUntil = (end) => {
    while (next !== end) {
      const stale = next;
      next = next.nextSibling;
      stale.remove();
    }
  };
  for (const child of [...wanted.childNodes]) {
    let match = next;
    while (match && child.dataset?.key && !isSameKind(match, child)) match = match.nextSibling;
    if (match && isSameKind(match, child)) {
      dropUntil(match);
      patch(match, child);
      next = match.nextSibling;
    } else node.insertBefore(child, next);
  }
  dropUntil(null);
}
