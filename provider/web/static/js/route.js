// What is on screen is all in the address, so that a link or the back button brings it back.

/** Airflow's own window, if the page is in its frame. */
export const host = window.frameElement ? window.parent : null;

export function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function hrefOf(route) {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/** People ask of a dashboard where it comes from, and of all else what depends on it. */
export function routeTo({ namespace, name, kind }, field, direction) {
  const isEnd = ["dashboard", "tile", "chart"].includes(kind);
  return { namespace, name, field, direction: direction ?? (isEnd ? "upstream" : "") };
}

export function go(route) {
  location.hash = hrefOf(route);
}

export function sharedLink() {
  return (host ?? window).location.href;
}

/** Nobody sees a frame's address, so the page takes its route from Airflow's, and keeps it there. */
export function followRoute(show) {
  if (host?.location.hash && !location.hash) history.replaceState(null, "", host.location.hash);
  const changed = () => {
    host?.history.replaceState(host.history.state, "", host.location.pathname + location.hash);
    show(currentRoute());
  };
  window.addEventListener("hashchange", changed);
  changed();
}
