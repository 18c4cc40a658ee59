// Inside Airflow the page follows Airflow's theme. Alone it follows the system's, until the user chooses.

import { icon } from "./icons.js";
import { host } from "./route.js";

const KEY = "fieldline-theme";

export function followTheme(button) {
  const root = document.documentElement;
  if (host) {
    const outer = host.document.documentElement;
    const copy = () => (root.dataset.theme = outer.classList.contains("dark") ? "dark" : "light");
    new MutationObserver(copy).observe(outer, { attributeFilter: ["class"] });
    copy();
    button.remove();
    return;
  }
  root.dataset.theme = localStorage.getItem(KEY) ?? "";
  button.append(icon("theme"));
  button.addEventListener("click", () => {
    const now = root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.dataset.theme = now === "dark" ? "light" : "dark";
    localStorage.setItem(KEY, root.dataset.theme);
  });
}
