// The same answer as a table that can be filtered.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { dataTable, effectChip, statusMark, tags } from "./parts.js";
import { counted, fullLabel, number, spaced } from "./words.js";

const PAGE = 200;
const HEADINGS = ["Dataset", "Field", "Effect", "Hops", "By way of", "Owners", "Tags"];

export class StepTable {
  #limit = PAGE;
  #selected = null;
  #rows = new Map(); // by step

  constructor(lineage, onSelect) {
    this.onSelect = onSelect;
    this.steps = lineage.reached.toSorted(
      (one, other) => one.depth - other.depth || one.dataset.label.localeCompare(other.dataset.label),
    );
    this.filter = h("input", {
      type: "search",
      placeholder: "Filter by name, kind, owner or tag",
      "aria-label": "Filter",
      oninput: () => this.#draw(),
    });
    this.count = h("span.faint", { role: "status" });
    this.body = h(".scrolling");
    this.element = h(".steps", h(".filter", this.filter, this.count), this.body);
    this.#draw();
  }

  select(step) {
    this.#selected = step;
    for (const [shown, row] of this.#rows) row.classList.toggle("selected", shown === step);
  }

  #draw() {
    const words = this.filter.value.toLowerCase().split(/\s+/);
    const steps = this.steps.filter((step) => words.every((word) => textOf(step).includes(word)));
    const shown = steps.slice(0, this.#limit);
    const table = dataTable(HEADINGS, shown.map(cellsOf));
    this.#rows = new Map(shown.map((step, at) => [step, table.tBodies[0].rows[at]]));
    for (const [step, row] of this.#rows) row.addEventListener("click", () => this.onSelect(step));
    const more = () => {
      this.#limit += PAGE;
      this.#draw();
      this.#rows.get(steps[shown.length]).querySelector("button").focus();
    };
    fill(this.body, table, steps.length > shown.length && h("button.more", { onclick: more }, "Show more"));
    const all = counted(this.steps.length, "row");
    fill(this.count, steps.length < this.steps.length ? `${number(steps.length)} of ${all}` : all);
    this.select(this.#selected);
  }
}

function textOf(step) {
  const { dataset } = step;
  step.text ??= [dataset.label, spaced(dataset.kind), dataset.owners, dataset.tags, step.label, step.effect, step.tags]
    .join(" ")
    .toLowerCase();
  return step.text;
}

function cellsOf({ dataset, label, effect, depth, via, edge, status, tags: own }) {
  return [
    h("button.named", { title: spaced(dataset.kind) }, icon(dataset.kind), dataset.label),
    h("span.named", label || h("span.faint", "all rows"), statusMark(status)),
    effectChip(effect),
    number(depth),
    [fullLabel(via.dataset, via.label), edge && h("span.faint", ` · ${spaced(edge)}`)],
    dataset.owners.join(", "),
    h(".chips", tags([...dataset.tags, ...own])),
  ];
}
