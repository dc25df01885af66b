const root = document.documentElement;

/** A page in a sandbox may not touch the storage, and then only forgets the choice. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function restoreTheme() {
  const saved = storage()?.getItem("theme");
  if (saved) root.dataset.theme = saved;
}

export function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  storage()?.setItem("theme", root.dataset.theme);
}
