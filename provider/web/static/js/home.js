// The first screen: what the page is for, and some places to start.

import { get } from "./api.js";
import { h } from "./dom.js";
import { emptyState, entry, finding, matchLink, section } from "./parts.js";
import { recent } from "./recent.js";
import { hrefOf, routeTo } from "./route.js";

export async function homeView(_, signal) {
  const { dashboards, tables, findings } = await get("home", {}, signal);
  if (!dashboards.length && !tables.length) {
    return emptyState(
      "dataset",
      "No tables or dashboards yet",
      h(
        "p",
        "Name your sources in ",
        h("code", "fieldline.yaml"),
        ", then run the Fieldline DAGs or ",
        h("code", "fieldline sync"),
        ".",
      ),
      h("p", "If they have run, ", h("a", { href: hrefOf({ view: "health" }) }, "Health"), " says how it went."),
    );
  }
  return h(
    ".page.home",
    h("h1", "Follow a column from raw table to dashboard"),
    h("p.lead", "Press ", h("kbd", "/"), " and type any part of a name or title, or start from one of these."),
    findings.length && section("Quality checks that do not pass", h(".panel.findings", findings.map(finding))),
    recent().length && section("Recently viewed", h(".panel.list", recent().map(matchLink))),
    h(
      ".columns",
      starts("What depends on a table?", tables),
      starts("Where do a dashboard's numbers come from?", dashboards),
    ),
  );
}

function starts(title, datasets) {
  const link = (dataset) =>
    h("a.entry", { href: hrefOf(routeTo(dataset)) }, entry(dataset, "", dataset.owners.join(", ")));
  return datasets.length && section(title, h(".panel.list", datasets.map(link)));
}
