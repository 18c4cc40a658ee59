// What this browser has looked at lately, in the form of search matches.

const KEY = "fieldline-recent";
const KEPT = 5;

export function recent() {
  return JSON.parse(localStorage.getItem(KEY)) ?? [];
}

export function remember({ namespace, name, kind, label, folder }, own) {
  const match = { dataset: { namespace, name, kind, label, folder }, field: own?.field ?? "", label: own?.label ?? "" };
  const isOther = ({ dataset, field }) =>
    dataset.namespace !== namespace || dataset.name !== name || field !== match.field;
  localStorage.setItem(KEY, JSON.stringify([match, ...recent().filter(isOther)].slice(0, KEPT)));
}
