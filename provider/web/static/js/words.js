// Numbers, times and codes as people say them.

const SPANS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];

export const number = (value) => value.toLocaleString("en");
export const spaced = (code) => code.replaceAll("_", " ");
export const plural = (count, noun) => spaced(noun) + (count === 1 ? "" : "s");
export const counted = (count, noun) => `${number(count)} ${plural(count, noun)}`;
export const fullLabel = (dataset, field) => (field ? `${dataset.label}.${field}` : dataset.label);
export const inWarehouse = (dataset) => ["table", "view", "path"].includes(dataset.kind);

/** Rounded down, so that 100% means all. */
export const percent = (part, whole) => `${Math.floor((100 * part) / whole)}%`;

export function ago(epochSeconds) {
  const seconds = Date.now() / 1000 - epochSeconds;
  const [unit, length] = SPANS.find(([, length]) => seconds >= length) ?? [];
  return unit ? `${counted(Math.floor(seconds / length), unit)} ago` : "just now";
}

/** A dataset's own name, and the place that it is in. */
export function nameAndPlace(dataset) {
  if (!inWarehouse(dataset)) return [dataset.label, spaced(dataset.kind)];
  const cut = dataset.name.lastIndexOf(dataset.kind === "path" ? "/" : ".");
  return [dataset.name.slice(cut + 1) || dataset.name, cut > 0 ? dataset.name.slice(0, cut) : dataset.kind];
}
