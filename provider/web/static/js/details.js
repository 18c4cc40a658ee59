// The side panel: who is affected, or all about one step and each hop on the way to it.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { leadingStep, pathTo, valuesFirst } from "./lineage.js";
import { copy, effectChip, section, statusMark, tags } from "./parts.js";
import { host, hrefOf, routeTo } from "./route.js";
import { fullLabel, nameAndPlace, number, spaced } from "./words.js";

const LISTED = 30;
const MAX_HOPS = 200; // as many derivations as the API gives at once
const EFFECTS = {
  downstream: { value: "The value flows here.", rows: "It decides which rows appear here." },
  upstream: { value: "The value comes from here.", rows: "This decides which rows appear." },
};

export function overview(lineage, onSelect) {
  const { start, field, own, upstream, owners } = lineage;
  const line = (step, name, note) =>
    h(
      "button.entry",
      { onclick: () => onSelect(step) },
      icon(step.dataset.kind),
      h("span.titles", h("span.name", name), h("span.place", note)),
      effectChip(step.effect),
    );
  const origins = lineage.reached.filter((step) => step.effect === "value" && !step.onward.length);
  const dashboards = lineage.datasets
    .filter((dataset) => dataset.kind === "dashboard")
    .map(leadingStep)
    .filter((step) => step?.depth);
  const column = (known) =>
    h(
      "a.entry",
      { href: hrefOf(routeTo(start, known.field, lineage.direction)) },
      h("span.name", known.label),
      tags(known.tags),
      h("span.note", known.type),
    );
  return [
    upstream
      ? listing("Where the value begins", origins, (step) => line(step, step.label, step.dataset.label))
      : listing("Dashboards", dashboards.sort(valuesFirst), (step) =>
          line(step, step.dataset.label, step.dataset.owners.join(", ") || "no owner"),
        ),
    listing("Owners", owners, (owner) => h(".entry", icon("owner"), h("span.name", owner))),
    !field && listing("Pick a column", start.fields, column),
    section("About", h("p", own?.description || start.description), facts(start, own)),
  ];
}

export function stepDetails(lineage, step, onSelect) {
  const { dataset } = step;
  const [name, place] = nameAndPlace(dataset);
  const follow = (direction, text) => h("a.button", { href: hrefOf(routeTo(dataset, step.field, direction)) }, text);
  return [
    h(
      "header",
      icon(dataset.kind),
      h(".titles", h("h3", step.label || name), h("span.place", step.label ? dataset.label : place)),
      h("button.quiet", { "aria-label": "Close", onclick: () => onSelect(null) }, icon("close")),
    ),
    step.depth && h(`p.effect.${step.effect}`, EFFECTS[lineage.direction][step.effect]),
    h(".actions", follow("upstream", "Where it comes from"), follow("downstream", "What depends on it")),
    facts(dataset, step),
    step.depth && section("Hop by hop", hops(lineage, step, onSelect)),
  ];
}

function listing(title, items, line) {
  const list = h(".list", items.slice(0, LISTED).map(line));
  const all = h("button.more", { onclick: () => fill(list, items.map(line)) }, `Show all ${number(items.length)}`);
  if (items.length > LISTED) list.append(all);
  return items.length && section(title, list);
}

function facts(dataset, field) {
  const allTags = [...dataset.tags, ...(field?.tags ?? [])];
  const rows = {
    Type: field?.type,
    Owners: dataset.owners.join(", "),
    Folder: dataset.folder.join(" / "),
    Tags: allTags.length && h(".chips", tags(allTags)),
    System: dataset.namespace,
    Link: dataset.url && outsideLink(dataset.url),
    Note: !dataset.described && "No source lists this dataset. It is known from what reads or writes it.",
  };
  return h(
    "dl",
    Object.entries(rows).map(([name, value]) => value && [h("dt", name), h("dd", value)]),
  );
}

/** Airflow's frame may not open other sites, so there the address is for copying. */
function outsideLink(url) {
  if (!/^https?:\/\//i.test(url)) return url;
  if (host)
    return h(
      "button.named.link",
      { title: "Copy this link", onclick: () => copy(url) },
      h("span.name", url),
      icon("link"),
    );
  return h(
    "a.named",
    { href: url, target: "_blank", rel: "noopener noreferrer", title: url },
    h("span.name", url),
    icon("open"),
  );
}

/** In the order that the data flows, whichever way the walk went. */
function hops(lineage, last, onSelect) {
  const path = pathTo(last).slice(-MAX_HOPS);
  const derivations = get("derivations", { id: path.map((step) => step.derivation) });
  const items = path.flatMap((step, at) => [
    at && hop(step, lineage.upstream ? step.via : step, derivations),
    h(
      "li.stop",
      h(
        "button.named",
        { onclick: () => onSelect(step) },
        icon(step.dataset.kind),
        fullLabel(step.dataset, step.label),
        statusMark(step.status),
      ),
    ),
  ]);
  return h("ol.hops", lineage.upstream ? items.reverse() : items);
}

function hop(step, output, derivations) {
  const item = h(`li.hop.${step.effect}`, h(`span.chip.${step.effect}`, spaced(step.edge ?? "reads its rows")));
  derivations.then(
    (found) => found[step.derivation] && item.append(...behind(found[step.derivation], output)),
    (error) => item.append(h("p.faint", error.message)),
  );
  return item;
}

function behind({ source, origin, job, expressions, sql, problems }, output) {
  const expression = Object.hasOwn(expressions, output.field) && expressions[output.field];
  return [
    expression && h("pre", expression),
    h("details", h("summary.name", `${source} · ${origin}`), h("p.faint", `Job ${job}`), sql && h("pre", sql)),
    ...problems.slice(0, 3).map(({ message }) => h("p.problem", icon("alert"), message)),
  ].filter(Boolean);
}
