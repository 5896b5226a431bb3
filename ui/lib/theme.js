// Light or dark: the system's choice, unless the user has made another.

const THEMES = ["auto", "light", "dark"];

export function offerThemes(button) {
  const show = () => {
    const theme = localStorage.getItem("theme") ?? "auto";
    document.documentElement.dataset.theme = theme;
    button.textContent = `Theme: ${theme}`;
  };
  button.addEventListener("click", () => {
    const index = THEMES.indexOf(document.documentElement.dataset.theme);
    localStorage.setItem("theme", THEMES[(index + 1) % THEMES.length]);
    show();
  });
  addEventListener("storage", show);
  show();
}
