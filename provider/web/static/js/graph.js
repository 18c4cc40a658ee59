// The left-to-right graph. Cards are HTML, so that they can be read and focused; the wires are SVG beneath them.

import { fill, h, svg } from "./dom.js";
import { icon } from "./icons.js";
import { layOut } from "./layout.js";
import { leadingStep } from "./lineage.js";
import { statusMark } from "./parts.js";
import { Viewport } from "./viewport.js";
import { counted, nameAndPlace, number, spaced } from "./words.js";

export class Graph {
  #unfolded = new Set();
  #buttons = new Map(); // by step
  #cards = new Map(); // by dataset
  #wires = [];
  #selected = null;

  constructor(lineage, onSelect) {
    this.lineage = lineage;
    this.onSelect = onSelect;
    this.viewport = new Viewport(h(".drawing"));
    this.element = h(
      ".graph",
      { role: "group", "aria-label": "Lineage graph" },
      this.viewport.element,
      legend(),
      this.#tools(),
    );
    const firstShown = new ResizeObserver(() => {
      firstShown.disconnect();
      this.#draw();
      this.#frame();
    });
    firstShown.observe(this.element);
  }

  select(step) {
    this.#selected = step;
    if (step && !this.#buttons.has(step)) {
      this.lineage.reveal(step);
      this.#draw();
    }
    this.#highlight(step);
    this.#buttons.get(step)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #frame() {
    this.viewport.fit();
    this.viewport.centre(this.#cards.get(this.lineage.datasets[0]));
  }

  #draw() {
    const layout = layOut(this.lineage, this.#unfolded, this.#selected, this.element.offsetWidth);
    this.#buttons.clear();
    this.#cards = new Map(layout.cards.map((card) => [card.dataset, this.#card(card)]));
    this.#wires = layout.wires.map(({ link, path, isImplied }) => {
      const title = svg("title", spaced(link.kind ?? "reads its rows"));
      return [link, svg(`path.wire.${link.effect}.${isImplied ? "implied" : ""}`, { d: path }, title)];
    });
    fill(
      this.viewport.drawing,
      svg(
        "svg.wires",
        this.#wires.map(([, wire]) => wire),
      ),
      [...this.#cards.values()],
    );
    this.viewport.resize(layout);
    this.#highlight(this.#selected);
  }

  /** Draws again, with this dataset's card where it was on screen and the focus still on it. */
  #redrawAround(dataset) {
    const before = this.#cards.get(dataset).getBoundingClientRect();
    this.#draw();
    const card = this.#cards.get(dataset);
    const after = card.getBoundingClientRect();
    this.viewport.element.scrollBy(after.left - before.left, after.top - before.top);
    (card.querySelector(".expand") ?? card.querySelector(".head")).focus({ preventScroll: true });
  }

  #card({ dataset, whole, rows, folded, left, top, width }) {
    const [name, place] = nameAndPlace(dataset);
    const isStart = dataset === this.lineage.datasets[0];
    const inRows = whole?.depth && !this.lineage.upstream;
    const unfold = () => {
      this.#unfolded.add(dataset);
      this.#redrawAround(dataset);
    };
    const head = [
      icon(dataset.kind),
      h(
        "span.titles",
        h("span.name", name),
        h("span.under", h("span.place", place), inRows && h("span.chip.rows", "rows")),
      ),
      statusMark(dataset.status),
    ];
    return h(
      `.card.${isStart ? "start" : ""}`,
      { style: { left: `${left}px`, top: `${top}px`, width: `${width}px` } },
      this.#button("head", whole ?? rows[0] ?? leadingStep(dataset), dataset.label, head),
      rows.map((step) => this.#button(`row.${step.effect}`, step, step.label, rowContent(step))),
      folded && h("button.row.folded", { onclick: unfold }, counted(folded, "more field")),
      this.#expander(dataset),
    );
  }

  #button(classes, step, title, content) {
    const button = h(
      `button.${classes}`,
      {
        title,
        onclick: () => this.onSelect(step),
        onkeydown: (event) => this.#move(event, step),
        onpointerenter: () => this.#highlight(step),
        onpointerleave: () => this.#highlight(this.#selected),
      },
      content,
    );
    this.#buttons.set(step, button);
    return button;
  }

  #expander(dataset) {
    const hidden = this.lineage.hiddenCount(dataset);
    const title = `Show more: ${counted(hidden, "dataset")} next to ${dataset.label}`;
    const onclick = () => this.#expand(dataset);
    return (
      hidden &&
      h(`button.expand.${this.lineage.direction}`, { title, "aria-label": title, onclick }, `+${number(hidden)}`)
    );
  }

  #expand(dataset) {
    const known = new Set(this.#cards.keys());
    this.lineage.expand(dataset);
    this.#redrawAround(dataset);
    const added = [...this.#cards].filter(([shown]) => !known.has(shown));
    added[added.length >> 1]?.[1].scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Up and down move within a column of cards. Left and right follow a link, and open what is hidden there. */
  #move(event, step) {
    if (!event.key.startsWith("Arrow") || event.altKey) return;
    event.preventDefault();
    if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      const { left } = event.target.closest(".card").style;
      const column = [...this.#cards.values()].filter((card) => card.style.left === left);
      column.sort((one, other) => one.offsetTop - other.offsetTop);
      const buttons = column.flatMap((card) => [...card.querySelectorAll(".head, .row")]);
      buttons[buttons.indexOf(event.target) + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
      return;
    }
    const isOnward = (event.key === "ArrowLeft") === this.lineage.upstream;
    const next = isOnward ? step.onward[0]?.far : step.via;
    if (next) {
      this.onSelect(next);
      this.#buttons.get(next).focus();
    }
  }

  #highlight(step) {
    const links = step ? this.lineage.linksThrough(step) : new Set();
    const steps = new Set([step, ...[...links].flatMap((link) => [link.near, link.far])]);
    this.viewport.drawing.classList.toggle("tracing", Boolean(step));
    for (const [link, wire] of this.#wires) wire.classList.toggle("lit", links.has(link));
    for (const [shown, button] of this.#buttons) {
      button.classList.toggle("lit", steps.has(shown));
      button.ariaCurrent = shown === this.#selected;
    }
  }

  #tools() {
    const tool = (name, title, onclick) => h("button.quiet", { title, "aria-label": title, onclick }, icon(name));
    const collapse = () => {
      this.lineage.reset();
      this.#unfolded.clear();
      this.onSelect(null);
      this.#draw();
      this.#frame();
    };
    return h(
      ".tools",
      tool("plus", "Zoom in", () => this.viewport.zoom(1.2)),
      tool("minus", "Zoom out", () => this.viewport.zoom(1 / 1.2)),
      tool("fit", "Fit to the window", () => this.viewport.fit(true)),
      tool("reset", "Collapse", collapse),
    );
  }
}

function rowContent(step) {
  const tagged =
    step.tags.length && h("span.chip.tag", { title: step.tags.join(", ") }, step.tags[0], step.tags.length > 1 && "…");
  // A dashboard's field may be called "Tile: Field", and here the wire already names the tile.
  const label = step.dataset.kind === "dashboard" ? step.label.split(": ").at(-1) : step.label;
  return [h("span.name", label), tagged, statusMark(step.status)];
}

function legend() {
  const sample = (effect) => svg("svg", { width: 26, height: 8 }, svg(`path.wire.${effect}`, { d: "M1,4 H25" }));
  return h(
    ".legend",
    h("span", sample("value"), "Its value flows here"),
    h("span", sample("rows"), "It decides which rows appear"),
  );
}
