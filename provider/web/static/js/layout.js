// Places a card for each shown dataset, with a row for each field, and routes the links between the rows.

import dagre from "../vendor/dagre.esm.js";
import { valuesFirst } from "./lineage.js";

// These agree with graph.css.
const HEAD = 46;
const ROW = 26;
const FOOT = 5;

const [MIN_WIDTH, MAX_WIDTH] = [172, 230]; // of a card
const [MIN_GAP, MAX_GAP] = [36, 150]; // between columns of cards
const MAX_ROWS = 10; // the rest fold into one row, until the card is unfolded

/** `room` is the width on screen: a short graph spreads out in it. */
export function layOut(lineage, unfolded, selected, room) {
  const pitch = room / (1 + Math.max(...[...lineage.shown].map((step) => step.depth)));
  const cardWidth = Math.round(clamp(0.75 * pitch, MIN_WIDTH, MAX_WIDTH));
  const cards = new Map();
  for (const [dataset, steps] of Map.groupBy(lineage.shown, (step) => step.dataset)) {
    cards.set(dataset, { ...cardOf(dataset, steps, unfolded.has(dataset), selected), width: cardWidth });
  }
  const links = [...lineage.shown].flatMap((step) => step.onward).filter((link) => lineage.shown.has(link.far));
  const wires = links.map((link) => {
    const [from, to] = lineage.upstream ? [link.far, link.near] : [link.near, link.far];
    return { link, from, to, source: cards.get(from.dataset), target: cards.get(to.dataset) };
  });
  const graph = placed([...cards.values()], wires, clamp(pitch - cardWidth, MIN_GAP, MAX_GAP));
  untangle(cards, wires);
  const named = new Set(wires.filter(({ link }) => link.kind).map(pairOf));
  for (const wire of wires) {
    wire.path = pathOf(wire, graph.edge(wire.source.key, wire.target.key)?.points ?? []);
    // That one dataset reads another goes without saying where a link between their fields shows it.
    wire.isImplied = !wire.link.kind && named.has(pairOf(wire));
  }
  const { width, height } = graph.graph();
  return { cards: [...cards.values()], wires, width, height };
}

function cardOf(dataset, steps, isUnfolded, selected) {
  const fields = steps.filter((step) => step.field);
  fields.sort((one, other) => valuesFirst(one, other) || one.label.localeCompare(other.label));
  const fits = isUnfolded || fields.length <= MAX_ROWS + 1;
  const rows = fields.filter((step, at) => fits || at < MAX_ROWS || step === selected);
  const folded = fields.length - rows.length;
  const lines = rows.length + Math.sign(folded);
  const whole = steps.find((step) => !step.field);
  return { dataset, whole, rows, folded, height: HEAD + (lines && lines * ROW + FOOT) };
}

function placed(cards, wires, gap) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", ranksep: gap, nodesep: 20, edgesep: 10, marginx: 24, marginy: 56 });
  for (const [number, card] of cards.entries()) {
    card.key = `card${number}`;
    graph.setNode(card.key, card);
  }
  for (const { source, target } of wires) {
    if (source !== target) graph.setEdge(source.key, target.key, {});
  }
  dagre.layout(graph);
  for (const card of cards) Object.assign(card, { left: card.x - card.width / 2, top: card.y - card.height / 2 });
  return graph;
}

/** Sorts each card's rows by the height of what they are wired to, there and back, so that few wires cross. */
function untangle(cards, wires) {
  const ends = Map.groupBy(
    wires.flatMap(({ from, to }) => [
      [from, to],
      [to, from],
    ]),
    ([step]) => step,
  );
  const height = (step) => {
    const others = (ends.get(step) ?? []).map(([, other]) => portOf(cards.get(other.dataset), other));
    return others.reduce((sum, y) => sum + y, 0) / (others.length || 1);
  };
  for (const card of [...cards.values(), ...[...cards.values()].reverse()]) {
    const heights = new Map(card.rows.map((step) => [step, height(step)]));
    card.rows.sort((one, other) => heights.get(one) - heights.get(other));
  }
}

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const pairOf = ({ source, target }) => `${source.key} ${target.key}`;

function portOf(card, step) {
  if (!step.field) return card.top + HEAD / 2;
  const row = card.rows.indexOf(step);
  return card.top + HEAD + ((row < 0 ? card.rows.length : row) + 0.5) * ROW + 1;
}

function pathOf({ from, to, source, target }, points) {
  const [start, end] = [portOf(source, from), portOf(target, to)];
  const exit = source.left + source.width;
  if (source === target) return `M${exit},${start} C${exit + 28},${start - 8} ${exit + 28},${end + 8} ${exit},${end}`;
  // A link of a cycle runs from right to left, between the cards' other sides.
  const sign = Math.sign(target.x - source.x);
  const half = (sign * source.width) / 2;
  // Dagre gives a point in each gap and in each column of cards that the link passes. Only the latter are kept.
  const passes = points.slice(1, -1).filter((_, at) => at % 2);
  let [x, y] = [source.x + half, start];
  let path = `M${x},${y}`;
  for (const stop of [...passes, { x: target.x, y: end }]) {
    const middle = (x + stop.x - half) / 2;
    path += ` C${middle},${y} ${middle},${stop.y} ${stop.x - half},${stop.y}`;
    [x, y] = [stop.x + half, stop.y];
    if (passes.includes(stop)) path += ` H${x}`;
  }
  return path;
}
