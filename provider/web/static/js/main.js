import { fill } from "./dom.js";
import { healthView } from "./health.js";
import { homeView } from "./home.js";
import { impactView } from "./impact.js";
import { failure } from "./parts.js";
import { followRoute, hrefOf } from "./route.js";
import { attachSearch } from "./search.js";
import { followTheme } from "./theme.js";

const byId = (id) => document.getElementById(id);
const view = byId("view");
let visit = new AbortController();

async function show(route) {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const isHealth = route.view === "health";
  byId("to-health").ariaCurrent = isHealth ? "page" : null;
  byId("to-impact").ariaCurrent = isHealth ? null : "page";
  if (!isHealth) byId("to-impact").href = hrefOf(route);
  document.title = "Fieldline";
  view.ariaBusy = true;
  const build = isHealth ? healthView : route.name ? impactView : homeView;
  const content = await build(route, signal).catch(failure);
  if (signal.aborted) return;
  // A control that led here is built anew, and someone on a keyboard expects to be on it still.
  const focused = view.contains(document.activeElement) && document.activeElement.id;
  fill(view, content).ariaBusy = false;
  view.scrollTop = 0;
  if (focused) byId(focused)?.focus();
}

followTheme(byId("theme"));
attachSearch(byId("search"), byId("matches"));
followRoute(show);
