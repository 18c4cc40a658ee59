// The path to a step, with the expression and the job behind each hop.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { pathTo } from "./lineage.js";
import { statusMark } from "./parts.js";
import { counted, fullLabel, spaced } from "./words.js";

// Together these stay within the number of derivations that the API gives at once.
const MAX_STOPS = 60;
const MAX_JOBS = 3;

/** In the order that the data flows, whichever way the walk went. */
export function hops(lineage, last, onSelect) {
  const whole = pathTo(last);
  const path = whole.slice(-MAX_STOPS);
  const derivations = get("derivations", { id: path.slice(1).flatMap((step) => jobsTo(step).slice(0, MAX_JOBS)) });
  const items = path.flatMap((step, at) => [
    at && hop(step, lineage.upstream ? step.via : step, derivations),
    stop(step, onSelect),
  ]);
  if (whole.length > path.length) items.unshift(h("li.faint", counted(whole.length - path.length, "more hop")));
  return [
    h("ol.hops", lineage.upstream ? items.reverse() : items),
    h("p.footnote", "Numbers and texts in SQL are replaced by placeholders."),
  ];
}

// Several jobs may write one table, and one job may use a column in several ways.
const linksTo = (step) => step.back.filter((link) => link.near === step.via);
const jobsTo = (step) => [...new Set(linksTo(step).map((link) => link.derivation))];

function stop(step, onSelect) {
  const content = [icon(step.dataset.kind), fullLabel(step.dataset, step.label), statusMark(step.status)];
  return h("li.stop", h("button.named", { onclick: () => onSelect(step) }, content));
}

function hop(step, output, derivations) {
  const kinds = [...new Set(linksTo(step).map((link) => spaced(link.kind ?? "reads its rows")))];
  const chips = h(
    ".chips",
    kinds.map((kind) => h(`span.chip.${step.effect}`, kind)),
  );
  const item = h(`li.hop.${step.effect}`, chips);
  const jobs = jobsTo(step);
  const rest = jobs.length > MAX_JOBS && h("p.faint", `and ${counted(jobs.length - MAX_JOBS, "more job")}`);
  derivations.then(
    (found) =>
      fill(
        item,
        chips,
        jobs.slice(0, MAX_JOBS).map((id) => found[id] && behind(found[id], output)),
        rest,
      ),
    (error) => fill(item, chips, h("p.faint", error.message)),
  );
  return item;
}

function behind({ source, origin, job, expressions, sql, problems }, output) {
  return [
    Object.hasOwn(expressions, output.field) && h("pre", expressions[output.field]),
    h("details", h("summary.name", `${source} · ${origin}`), h("p.faint", `Job ${job}`), sql && h("pre", sql)),
    problems.slice(0, 3).map(({ message }) => h("p.problem", icon("alert"), message)),
  ];
}
