import js from "@eslint/js";

const readonly = (names) => Object.fromEntries(names.split(/\s+/).map((name) => [name, "readonly"]));

const BROWSER = `addEventListener Blob BroadcastChannel clearInterval clearTimeout CSS CustomEvent
  document Event EventSource EventTarget fetch File FormData getSelection history
  IntersectionObserver localStorage location navigator Node reportError requestAnimationFrame
  ResizeObserver scrollTo sessionStorage setInterval setTimeout URL URLSearchParams window`;

export default [
  js.configs.recommended,
  { languageOptions: { globals: readonly("AbortController console") } },
  { files: ["ui/**"], languageOptions: { globals: readonly(BROWSER) } },
];
