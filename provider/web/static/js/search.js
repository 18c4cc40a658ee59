// The search box: a combobox whose matches follow each keystroke.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { matchEntry } from "./parts.js";
import { go, routeTo } from "./route.js";

const TYPING_PAUSE = 80; // milliseconds

export function attachSearch(input, list) {
  let matches = [];
  let active = 0;
  let request = new AbortController();
  let settled = Promise.resolve();

  function setOpen(open) {
    list.hidden = !open;
    input.ariaExpanded = open;
  }

  function activate(index) {
    active = (index + matches.length) % matches.length;
    matches.forEach((_, at) => (list.children[at].ariaSelected = at === active));
    input.setAttribute("aria-activedescendant", `match-${active}`);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  function choose({ dataset, field }) {
    input.blur();
    go(routeTo(dataset, field));
  }

  function present(found, otherwise) {
    matches = found;
    const option = (match, at) =>
      h(".entry", { id: `match-${at}`, role: "option", onclick: () => choose(match) }, matchEntry(match));
    fill(list, matches.length ? matches.map(option) : otherwise && h("p.faint", otherwise));
    setOpen(list.hasChildNodes() && document.activeElement === input);
    if (matches.length) activate(0);
  }

  async function look() {
    request.abort();
    const { signal } = (request = new AbortController());
    const text = input.value.trim();
    if (!text) return present([]);
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
    try {
      present(await get("search", { q: text }, signal), `Nothing matches “${text}”. Try a shorter part of the name.`);
    } catch (error) {
      if (!signal.aborted) present([], error.message);
    }
  }

  async function onKey(event) {
    if (event.isComposing) return;
    if (event.key === "Escape") input.blur();
    if (event.key === "Enter") {
      await settled; // a fast typist means the matches of what is typed now
      if (matches.length) choose(matches[active]);
    }
    if (["ArrowDown", "ArrowUp"].includes(event.key) && matches.length) {
      event.preventDefault();
      activate(active + (event.key === "ArrowDown" ? 1 : -1));
    }
  }

  input.before(icon("search"));
  input.addEventListener("input", () => (settled = look()));
  if (input.value) settled = look(); // typed while the scripts were loading
  input.addEventListener("keydown", onKey);
  input.addEventListener("focus", () => setOpen(list.hasChildNodes()));
  input.addEventListener("blur", () => setOpen(false));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus, and so the list
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input[type=text], input[type=search]")) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
}
