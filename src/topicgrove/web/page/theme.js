// Light or dark: the system's choice, until the reader picks the other.

const SYSTEM = matchMedia("(prefers-color-scheme: dark)");
const KEY = "topicgrove-theme";
const listeners = [];

function storage() {
  try {
    return localStorage;
  } catch {
    return null; // a sandboxed frame, as in a notebook, has none
  }
}

let chosen = storage()?.getItem(KEY);

export const isDark = () => (chosen ? chosen === "dark" : SYSTEM.matches);
export const onThemeChange = (listener) => listeners.push(listener);

function apply() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  for (const listener of listeners) listener();
}

export function switchTheme() {
  chosen = isDark() !== SYSTEM.matches ? null : isDark() ? "light" : "dark";
  if (chosen) storage()?.setItem(KEY, chosen);
  else storage()?.removeItem(KEY);
  apply();
}

SYSTEM.addEventListener("change", apply);
apply();
