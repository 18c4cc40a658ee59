// The side panel: who is affected, or all about one step.

import { fill, h } from "./dom.js";
import { hops } from "./hops.js";
import { icon } from "./icons.js";
import { leadingStep, valuesFirst } from "./lineage.js";
import { copy, effectChip, section, tags } from "./parts.js";
import { host, hrefOf, routeTo } from "./route.js";
import { nameAndPlace, number } from "./words.js";

const LISTED = 30;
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
