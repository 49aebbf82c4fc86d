// A knockout as a picture: a column of matches for each round, and lines from each to the next.
// Every length is in em, so the font's size scales it from a phone to a projector.

import { h } from "../../dom.js";
import { isBye, isThirdPlace, roundName } from "./wording.js";
import { matchCard } from "./match-card.js";

const WIDTH = 10.5;
const GUTTER = 2;
const SLOT = 1.5;
// Above each match, for its number and note.
const CAPTION = 1;
const GAP = 0.2;
// From a round with more tables than this, the lines would be a tangle.
const MAX_LINED = 4;

/** Where each match of the rounds from `first` to `last` goes. Byes are left out. */
export function layOut(tournament, first = 1, last = tournament.rounds) {
  const boxes = new Map();
  for (const match of tournament.matches) {
    if (match.round < first || match.round > last || isBye(match)) continue;
    const [x, height] = [
      (match.round - first) * (WIDTH + GUTTER),
      CAPTION + SLOT * match.slots.length,
    ];
    boxes.set(match.number, { match, x, y: 0, height });
  }
  const all = [...boxes.values()];
  for (const box of all) {
    const sources = isThirdPlace(box.match) ? [] : box.match.slots.map(({ source }) => source);
    box.feeders = [...new Set(sources)].flatMap((number) => boxes.get(number) ?? []);
  }
  const tree = all.every(({ match }) => match.advance <= 1);
  if (tree) placeAsTree(all);
  else placeEvenly(all);
  const height = Math.max(0, ...all.map((box) => box.y + box.height));
  const width = (last - first + 1) * (WIDTH + GUTTER) - GUTTER;
  return { tournament, first, last, boxes: all, tree, width, height };
}

/** Each match lies between those that feed it, and the one for third place lies under the final. */
function placeAsTree(boxes) {
  const floors = new Map();
  let floor = 0;
  const put = (box, y) => {
    box.y = Math.max(y, floors.get(box.x) ?? 0);
    floors.set(box.x, box.y + box.height + GAP);
  };
  const place = (box) => {
    box.feeders.forEach(place);
    const middles = box.feeders.map(({ y, height }) => y + height / 2);
    put(box, middles.length > 0 ? (middles[0] + middles.at(-1) - box.height) / 2 : floor);
    floor = Math.max(floor, floors.get(box.x));
  };
  const feeding = new Set(boxes.flatMap(({ feeders }) => feeders));
  boxes.filter((box) => !feeding.has(box) && !isThirdPlace(box.match)).forEach(place);
  for (const box of boxes) if (isThirdPlace(box.match)) put(box, floors.get(box.x) + SLOT);
}

/** Where several go on from a table, they go to different ones, so there is no tree to follow. */
function placeEvenly(boxes) {
  const columns = [...new Set(boxes.map(({ x }) => x))].map((x) =>
    boxes.filter((box) => box.x === x),
  );
  const needed = (column) => column.reduce((sum, { height }) => sum + height + GAP, 0);
  const tallest = Math.max(...columns.map(needed));
  for (const column of columns) {
    const spare = (tallest - needed(column)) / column.length;
    let y = spare / 2;
    for (const box of column) {
      box.y = y;
      y += box.height + GAP + spare;
    }
  }
}

/** `you` is the reader's id, and `onclick(match)` makes each match a button. */
export function bracket(layout, { you, onclick } = {}) {
  const { tournament, first, last, boxes, width, height } = layout;
  const rounds = Array.from({ length: last - first + 1 }, (_, n) =>
    h("h3", roundName(tournament, first + n)),
  );
  const card = ({ match, x, y }) =>
    matchCard(match, { you, onclick, style: { left: `${x}em`, top: `${y}em` } });
  const lengths = {
    width: WIDTH,
    gutter: GUTTER,
    slot: SLOT,
    caption: CAPTION,
    across: width,
    down: height,
  };
  const style = Object.fromEntries(Object.entries(lengths).map(([name, n]) => [`--${name}`, n]));
  const lines = h(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
    boxes.map((box) => linesTo(box, layout)),
  );
  return h(".bracket", { style }, h(".rounds", rounds), h(".matches", lines, boxes.map(card)));
}

function linesTo({ match, x, y, feeders }, { tree, boxes }) {
  return match.slots.map(({ source, member }, index) => {
    const from = feeders.find((box) => box.match.number === source);
    if (!from || (!tree && boxes.filter((box) => box.x === from.x).length > MAX_LINED)) return null;
    const [x0, y0] = [from.x + WIDTH, from.y + (CAPTION + from.height) / 2];
    const [middle, y1] = [x - GUTTER / 2, y + CAPTION + SLOT * (index + 0.5)];
    const path = tree ? `H${middle}V${y1}H${x}` : `C${middle} ${y0} ${middle} ${y1} ${x} ${y1}`;
    return h("path", { d: `M${x0} ${y0}${path}`, class: member && "taken" });
  });
}
