// The health view. Each part is fetched by itself, so the quick ones do not wait for those that read the whole store.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { dataTable, datasetLink, section } from "./parts.js";
import { ago, counted, number, percent, spaced } from "./words.js";

const SHOWN_FIELDS = 12;
const MEASURES = [
  ["Tables with an owner", "tables_with_owner", "tables"],
  ["Dashboards with an owner", "dashboards_with_owner", "dashboards"],
  ["Tables described", "tables_with_description", "tables"],
  ["Columns described", "columns_with_description", "columns"],
  ["Tables with rules", "tables_with_rules", "tables"],
];

export async function healthView(_, signal) {
  const ask = (name) => get(`health/${name}`, {}, signal);
  const covered = ask("coverage");
  return h(
    ".page.health",
    h("h1", "Health"),
    part("Sources", ask("sources"), sources),
    part("Coverage", covered, coverage),
    part("Recent schema changes", ask("changes"), changes),
    h(
      ".columns",
      part("Problems by cause", ask("problems"), problems),
      part("Delivery", ask("deliveries"), deliveries),
    ),
    part("Columns that nothing reads", covered, unread),
  );
}

function part(title, answer, draw) {
  const panel = h(".panel", h("p.remark", "Loading…"));
  answer.then(
    (found) => fill(panel, draw(found)),
    (error) => fill(panel, h("p.remark", icon("alert"), error.message)),
  );
  return section(title, panel);
}

const remark = (text) => h("p.remark", text);
const allClear = (text) => h("p.remark", icon("check"), text);
const when = (seconds) => h("time", { title: new Date(1000 * seconds).toLocaleString() }, ago(seconds));
const bar = (part, whole) => h("span.bar", h("span", { style: { width: percent(part, whole) } }));

function sources(all) {
  const row = ({ name, started_at: started, seconds, failure, objects, resolved, counts }) => [
    h("strong", name),
    started
      ? [
          h(`span.chip.${failure ? "fail" : "pass"}`, failure ? "Failed" : "Succeeded"),
          failure && h("p.faint", failure),
        ]
      : h("span.faint", "Recorded as it runs"),
    started && [when(started), h("span.faint", ` · ${seconds.toFixed(1)} s`)],
    objects &&
      h(
        "span.share",
        bar(resolved, objects),
        percent(resolved, objects),
        h("span.faint", `of ${counted(objects, "object")}`),
      ),
    ...["datasets", "edges", "problems"].map((noun) => counts?.[noun] !== undefined && number(counts[noun])),
  ];
  if (!all.length) return remark("No source has run yet. Run the Fieldline DAGs, or fieldline sync.");
  return dataTable(["Source", "Last run", "When", "Fully resolved", "Datasets", "Edges", "Problems"], all.map(row));
}

function coverage({ counts }) {
  const measure = ([title, part, whole]) =>
    counts[whole] &&
    h(
      ".measure",
      h("span", title),
      h("strong", percent(counts[part], counts[whole])),
      bar(counts[part], counts[whole]),
      h("span.faint", `${number(counts[part])} of ${number(counts[whole])}`),
    );
  return counts.tables || counts.dashboards
    ? h(".measures", MEASURES.map(measure))
    : remark("No table or dashboard is known yet.");
}

function changes(all) {
  const what = ({ old_type: before, new_type: after }) => {
    if (before === null) return [h("span.chip.pass", "Added"), h("code", after)];
    return after === null
      ? h("span.chip.fail", "Dropped")
      : [h("span.chip.warn", "Retyped"), h("code", `${before} → ${after}`)];
  };
  const dashboards = ({ dashboards: some, dashboard_count: count }) =>
    count
      ? h(
          ".links",
          some.map((dashboard) => datasetLink(dashboard)),
          count > some.length && `and ${number(count - some.length)} more`,
        )
      : h("span.faint", "None");
  const row = (change) => [
    datasetLink(change.dataset, change.new_type === null ? "" : change.field, change.field),
    h(".chips", what(change)),
    when(change.changed_at),
    dashboards(change),
  ];
  return all.length
    ? dataTable(["Column", "Change", "When", "Dashboards affected"], all.map(row))
    : allClear("No column has changed since it was first read.");
}

function problems(causes) {
  const example = ({ source, where, line, message, fix }) =>
    h(
      "li",
      h("span.faint", [source, where, line && `line ${line}`].filter(Boolean).join(" · ")),
      h("p", message),
      h("p.faint", fix),
    );
  const group = ({ cause, count, examples }) =>
    h(
      "details.group",
      h("summary", h("span.name", spaced(cause)), h("span.chip.warn", number(count))),
      h("ul", examples.map(example), count > examples.length && h("li.faint", "fieldline export lists them all.")),
    );
  return causes.length ? causes.map(group) : allClear("Everything was resolved.");
}

function deliveries(all) {
  const row = ({ type, address, pending, refused, reasons }) => [
    [h("strong", type), h("p.faint", address)],
    pending ? h("span.chip.warn", number(pending)) : h("span.chip.pass", "Up to date"),
    refused
      ? h(
          "details",
          h("summary", number(refused)),
          reasons.map((reason) => h("p.faint", reason)),
        )
      : "0",
  ];
  return all.length
    ? dataTable(["Destination", "Pending", "Refused"], all.map(row))
    : remark("Nothing has been sent to a destination yet.");
}

function unread({ counts, unread: tables }) {
  const row = ({ dataset, fields, of }) => [
    datasetLink(dataset),
    `${number(fields.length)} of ${number(of)}`,
    h(
      ".chips",
      { title: fields.join(", ") },
      fields.slice(0, SHOWN_FIELDS).map((name) => h("code", name)),
      fields.length > SHOWN_FIELDS && "…",
    ),
  ];
  if (!tables.length)
    return counts.columns ? allClear("Every column is read by something.") : remark("No column is known yet.");
  return [
    remark(
      `No known job, view or BI object reads ${number(counts.columns_unread)} of ${counted(counts.columns, "column")}. The tables with most of them:`,
    ),
    dataTable(["Table", "Unread", "Columns"], tables.map(row)),
  ];
}
