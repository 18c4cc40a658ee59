// An answer of the API as linked objects, and the part of it that the graph shows.

const FIRST_CARDS = 18; // the graph opens with as many whole hops as fit in this
const FIRST_HOPS = 6;
const CARDS_AT_ONCE = 8;

export class Lineage {
  constructor(answer) {
    Object.assign(this, answer);
    this.upstream = answer.direction === "upstream";
    this.own = this.start.fields.find((known) => known.field === this.field);
    for (const dataset of this.datasets) dataset.steps = [];
    for (const step of this.steps) {
      Object.assign(step, { dataset: this.datasets[step.dataset], via: this.steps[step.via], onward: [], back: [] });
      step.dataset.steps.push(step);
    }
    for (const [from, to, kind, derivation] of answer.links) {
      const [near, far] = [this.steps[from], this.steps[to]];
      const effect = near.effect === "value" && far.effect === "value" ? "value" : "rows";
      const link = { near, far, kind, derivation, effect };
      near.onward.push(link);
      far.back.push(link);
    }
    for (const step of this.steps.filter(({ dataset }) => dataset.kind === "dashboard")) {
      for (const onTheWay of pathTo(step)) onTheWay.leadsToDashboard = true;
    }
    this.reached = this.steps.filter((step) => step.depth);
    this.reset();
  }

  reset() {
    this.shown = new Set(this.steps.filter((step) => !step.depth && (step.onward.length || step.field === this.field)));
    for (let hop = 1; hop <= FIRST_HOPS; hop++) {
      const next = this.#hiddenBeyond(this.shown);
      const cards = new Set([...this.shown].map((step) => step.dataset));
      const added = [...next.keys()].filter((dataset) => !cards.has(dataset)).length;
      if (hop > 1 && (cards.size + added > FIRST_CARDS || added > CARDS_AT_ONCE)) break;
      this.#show(next, hop === 1 ? CARDS_AT_ONCE : Infinity);
      if (added > CARDS_AT_ONCE) break;
    }
  }

  /** How many datasets lie one hop beyond this one, with something that is not shown. */
  hiddenCount(dataset) {
    return this.#hiddenBeyond(dataset.steps).size;
  }

  expand(dataset) {
    this.#show(this.#hiddenBeyond(dataset.steps), CARDS_AT_ONCE);
  }

  reveal(step) {
    for (const onTheWay of pathTo(step)) this.shown.add(onTheWay);
  }

  /** The shown links that lead to the step, or on from it. */
  linksThrough(step) {
    const links = new Set();
    for (const [side, end] of [
      ["back", "near"],
      ["onward", "far"],
    ]) {
      const met = new Set([step]);
      for (const current of met) {
        for (const link of current[side].filter((link) => this.shown.has(link[end]))) {
          links.add(link);
          met.add(link[end]);
        }
      }
    }
    return links;
  }

  #hiddenBeyond(steps) {
    const links = [...steps].filter((step) => this.shown.has(step)).flatMap((step) => step.onward);
    const hidden = links.map((link) => link.far).filter((step) => !this.shown.has(step));
    hidden.sort((one, other) => !one.leadsToDashboard - !other.leadsToDashboard || valuesFirst(one, other));
    return Map.groupBy(hidden, (step) => step.dataset);
  }

  #show(byDataset, limit) {
    for (const step of [...byDataset.values()].slice(0, limit).flat()) this.shown.add(step);
  }
}

export function valuesFirst(one, other) {
  return (one.effect === "rows") - (other.effect === "rows");
}

/** The step that says most about how a dataset is affected. */
export function leadingStep(dataset) {
  const reached = dataset.steps.filter((step) => step.depth);
  return reached.sort(valuesFirst)[0] ?? dataset.steps[0];
}

export function pathTo(step) {
  const path = [];
  for (let current = step; current; current = current.via) path.push(current);
  return path.reverse();
}
