// A knockout as a picture: a column of matches for each round, and lines from each to the next.
// Every length is in em, so the font's size scales it from a phone to a projector.

import { h } from "../../dom.js";
import { isBye, isThirdPlace, roundName } from "./wording.js";
import { matchCard } from "./match-card.js";

// A match's width, the space between rounds, a name's height, the line above a match, and the gap below.
const SIZES = { width: 10.5, gutter: 2, slot: 1.5, caption: 1, gap: 0.2 };
// From a round with more tables than this, the lines would be a tangle.
const MAX_LINED = 4;

/** Where each match of the rounds from `first` to `last` goes. Byes are left out. */
export function layOut(tournament, { first = 1, last = tournament.rounds, sizes = SIZES } = {}) {
  const pitch = sizes.width + sizes.gutter;
  const boxes = new Map();
  for (const match of tournament.matches) {
    if (match.round < first || match.round > last || isBye(match)) continue;
    const x = (match.round - first) * pitch;
    const height = sizes.caption + sizes.slot * match.slots.length;
    boxes.set(match.number, { match, x, y: 0, height });
  }
  const all = [...boxes.values()];
  for (const box of all) {
    const sources = isThirdPlace(box.match) ? [] : box.match.slots.map(({ source }) => source);
    box.feeders = [...new Set(sources)].flatMap((number) => boxes.get(number) ?? []);
  }
  const tree = all.every(({ match }) => match.advance <= 1);
  if (tree) placeAsTree(all, sizes);
  else placeEvenly(all, sizes);
  const height = Math.max(0, ...all.map((box) => box.y + box.height));
  const width = (last - first + 1) * pitch - sizes.gutter;
  return { tournament, first, last, sizes, boxes: all, tree, width, height };
}

/** Each match lies between those that feed it, and the one for third place lies under the final. */
function placeAsTree(boxes, { slot, gap }) {
  const floors = new Map();
  let floor = 0;
  const put = (box, y) => {
    box.y = Math.max(y, floors.get(box.x) ?? 0);
    floors.set(box.x, box.y + box.height + gap);
  };
  const place = (box) => {
    box.feeders.forEach(place);
    const middles = box.feeders.map(({ y, height }) => y + height / 2);
    put(box, middles.length > 0 ? (middles[0] + middles.at(-1) - box.height) / 2 : floor);
    floor = Math.max(floor, floors.get(box.x));
  };
  const feeding = new Set(boxes.flatMap(({ feeders }) => feeders));
  boxes.filter((box) => !feeding.has(box) && !isThirdPlace(box.match)).forEach(place);
  for (const box of boxes) if (isThirdPlace(box.match)) put(box, floors.get(box.x) + 2 * slot);
}

/** Where several go on from a table, they go to different ones, so there is no tree to follow. */
function placeEvenly(boxes, { gap }) {
  const columns = [...new Set(boxes.map(({ x }) => x))].map((x) =>
    boxes.filter((box) => box.x === x),
  );
  const needed = (column) => column.reduce((sum, { height }) => sum + height + gap, 0);
  const tallest = Math.max(...columns.map(needed));
  for (const column of columns) {
    const spare = (tallest - needed(column)) / column.length;
    let y = spare / 2;
    for (const box of column) {
      box.y = y;
      y += box.height + gap + spare;
    }
  }
}

/** `you` is the reader's id, and `onclick(match)` makes each match a button. */
export function bracket(layout, { you, onclick } = {}) {
  const { tournament, first, last, sizes, boxes, width, height } = layout;
  const rounds = Array.from({ length: last - first + 1 }, (_, n) =>
    h("h3", roundName(tournament, first + n)),
  );
  const card = ({ match, x, y }) =>
    matchCard(match, { you, onclick, style: { left: `${x}em`, top: `${y}em` } });
  const lengths = { ...sizes, across: width, down: height };
  const style = Object.fromEntries(Object.entries(lengths).map(([name, n]) => [`--${name}`, n]));
  const lines = h(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
    boxes.map((box) => linesTo(box, layout)),
  );
  return h(".bracket", { style }, h(".rounds", rounds), h(".matches", lines, boxes.map(card)));
}

function linesTo({ match, x, y, feeders }, { tree, boxes, sizes }) {
  const { width, gutter, slot, caption } = sizes;
  return match.slots.map(({ source, member }, index) => {
    const from = feeders.find((box) => box.match.number === source);
    if (!from || (!tree && boxes.filter((box) => box.x === from.x).length > MAX_LINED)) return null;
    const [x0, y0] = [from.x + width, from.y + (caption + from.height) / 2];
    const [middle, y1] = [x - gutter / 2, y + caption + slot * (index + 0.5)];
    const path = tree ? `H${middle}V${y1}H${x}` : `C${middle} ${y0} ${middle} ${y1} ${x} ${y1}`;
    return h("path", { d: `M${x0} ${y0}${path}`, class: member && "taken" });
  });
}
