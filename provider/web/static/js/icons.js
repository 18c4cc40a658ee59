import { svg } from "./dom.js";

const PATHS = {
  table: "M2.5 3h11v10h-11zM2.5 6.5h11M6.5 6.5V13",
  view: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM8 6.3a1.7 1.7 0 100 3.4 1.7 1.7 0 000-3.4z",
  path: "M2 4h4.5L8 5.5h6v7H2z",
  semantic_view: "M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6",
  topic: "M8 2.5L14 6 8 9.5 2 6zM2 9.5L8 13l6-3.5",
  dataset: "M3 4c0-2.3 10-2.3 10 0v8c0 2.3-10 2.3-10 0zM3 4c0 2.3 10 2.3 10 0M3 8c0 2.3 10 2.3 10 0",
  tile: "M3.5 13V8.5M8 13V3M12.5 13V6",
  chart: "M2.5 2.5v11h11M5 10l2.5-3.5 2.5 2 3.5-4.5",
  dashboard: "M2.5 2.5H7v6H2.5zM9.5 2.5h4V5h-4zM9.5 7.5h4v6h-4zM2.5 11H7v2.5H2.5z",
  owner: "M8 2.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM3 13.5c.5-4.5 9.5-4.5 10 0",
  alert: "M8 2.5l6 11H2zM8 6.8v3M8 11.6v.1",
  check: "M3 8.5l3.2 3L13 4.5",
  link: "M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 014 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 01-4-4l1-1",
  open: "M7 3.5H3v9.5h9.5V9M9.5 2.5h4v4M13.5 2.5l-6 6",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  theme: "M13.5 9.5A5.8 5.8 0 016.5 2.5a5.8 5.8 0 107 7z",
  close: "M4 4l8 8M12 4l-8 8",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  reset: "M3 3v3.5h3.5M3.3 6.3A5 5 0 113.2 9.5",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.3 10.3l3.2 3.2",
};

export function icon(name) {
  return svg(`svg.icon.is-${name}`, { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}
