// The small pieces that several views share.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { hrefOf, routeTo } from "./route.js";
import { counted, fullLabel, number, spaced } from "./words.js";

const STATUSES = { fail: "Fails", warn: "Warns", empty: "No rows", error: "Could not run" };

export const tags = (names) => [...new Set(names)].map((name) => h("span.chip.tag", name));
export const effectChip = (effect) => h(`span.chip.${effect}`, effect);
export const section = (title, ...content) => h("section", h("h2", title), content);

export function statusMark(status) {
  const title = `Quality check: ${STATUSES[status]?.toLowerCase()}`;
  return status && h(`span.mark.${status}`, { title, role: "img", "aria-label": title }, icon("alert"));
}

export function datasetLink(dataset, field, label = field) {
  return h("a.named", { href: hrefOf(routeTo(dataset, field)) }, icon(dataset.kind), fullLabel(dataset, label));
}

/** One line of a list: a dataset or a field of it, with a note on the right. */
export function entry(dataset, label, note) {
  const name = label ? [h("span.faint", `${dataset.label}.`), label] : dataset.label;
  return [icon(dataset.kind), h("span.name", { title: fullLabel(dataset, label) }, name), h("span.note", note)];
}

export function matchEntry({ dataset, label }) {
  const place = dataset.folder.join(" / ") || dataset.namespace;
  return entry(dataset, label, `${spaced(dataset.kind)} · ${place}`);
}

export function matchLink(match) {
  return h("a.entry", { href: hrefOf(routeTo(match.dataset, match.field)) }, matchEntry(match));
}

export function finding({ dataset, field, rule, status, bad_rows: bad, rows, depth }) {
  return h(
    ".finding",
    h(`span.chip.${status}`, icon("alert"), STATUSES[status]),
    datasetLink(dataset, field),
    h("code", rule),
    bad && rows && h("span.faint", `${number(bad)} of ${counted(rows, "row")}`),
    depth && h("span.chip.faint", `${counted(depth, "hop")} upstream`),
  );
}

export function emptyState(iconName, title, ...advice) {
  return h(".empty", icon(iconName), h("h2", title), advice);
}

export function failure({ message, candidates = [] }) {
  return emptyState("alert", message, candidates.length && h(".panel.list", candidates.map(matchLink)));
}

export function dataTable(headings, rows) {
  const cells = (row) => row.map((cell) => h("td", cell));
  return h(
    "table",
    h(
      "thead",
      h(
        "tr",
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h(
      "tbody",
      rows.map((row) => h("tr", cells(row))),
    ),
  );
}

/** Where the browser gives no clipboard, as over plain HTTP, the text is shown ready to be copied by hand. */
export async function copy(text) {
  const toast = document.getElementById("toast");
  try {
    await navigator.clipboard.writeText(text);
    const note = h("span", icon("check"), "Link copied");
    fill(toast, note);
    setTimeout(() => note.remove(), 2000);
  } catch {
    const box = h("input", { value: text, readonly: "", "aria-label": "Link", onblur: () => fill(toast) });
    fill(toast, h("span", "Copy this link:", box));
    box.select();
    box.focus();
  }
}
