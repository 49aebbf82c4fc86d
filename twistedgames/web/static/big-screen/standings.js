// A tournament's bracket or table for a hall: as much as can be read from the back, and the rest in turn.

import { h } from "../dom.js";
import { bracket, layOut } from "../screens/tournament/bracket.js";
import { champion, leagueTable } from "../screens/tournament/overview.js";
import { presentRound } from "../screens/tournament/wording.js";

const PAGE_MS = 8000;
const ROUNDS = 5;
const ROUNDS_BESIDE_MATCHES = 3;
// With no captions, so that the names can be larger.
const SIZES = { width: 9, gutter: 1.3, slot: 1.3, caption: 0, gap: 0.5 };
// Eight matches of two, in the bracket's own units.
const MAX_HEIGHT = 24.5;
const ROWS = 12;

/** The stage of the tournament that is shown, and since when. */
let showing = { stage: null, since: 0 };

const pageNow = (pages) => Math.floor((performance.now() - showing.since) / PAGE_MS) % pages;

/** The part of a long list whose turn it is. The parts are of even length. */
export function inTurn(items, most) {
  const pages = Math.ceil(items.length / most);
  const length = Math.ceil(items.length / pages);
  return items.slice(pageNow(pages) * length).slice(0, length);
}

export function standings(tournament, besideMatches) {
  const { format, phase, standings: entrants } = tournament;
  // The winner is announced above the top of the table.
  const stage = `${tournament.code} ${phase}`;
  if (stage !== showing.stage) showing = { stage, since: performance.now() };
  const picture =
    format === "league"
      ? leagueTable(inTurn(entrants, phase === "over" ? ROWS - 2 : ROWS), entrants[0].points)
      : knockout(tournament, besideMatches ? ROUNDS_BESIDE_MATCHES : ROUNDS);
  return [phase === "over" && champion(tournament), picture];
}

/** The present round and the next few, after as many earlier ones as fit. */
function knockout(tournament, columns) {
  const present = presentRound(tournament);
  const last = Math.min(tournament.rounds, present + columns - 1);
  const from = (first) => layOut(tournament, { first, last, sizes: SIZES });
  let first = Math.max(1, last - columns + 1);
  while (first < present && from(first).height > MAX_HEIGHT) first += 1;
  const parts = split(from(first));
  const page = pageNow(parts.length);
  return [
    h(".fit", bracket(parts[page])),
    parts.length > 1 && h("p.part.dim", `Part ${page + 1} of ${parts.length}`),
  ];
}

/** Cuts a tall picture across, between the matches of its fullest round. */
function split(layout) {
  if (layout.height <= MAX_HEIGHT) return [layout];
  const inRound = (round) => layout.boxes.filter(({ match }) => match.round === round);
  const [fullest] = [inRound(layout.first), inRound(layout.first + 1)].sort(
    (a, b) => b.length - a.length,
  );
  const tops = [0];
  for (const { y, height } of fullest)
    if (y + height - tops.at(-1) > MAX_HEIGHT && y > tops.at(-1)) tops.push(y);
  return tops.map((top, index) => {
    const inside = layout.boxes.filter(({ y }) => y >= top && y < (tops[index + 1] ?? Infinity));
    const moved = new Map(inside.map((box) => [box, { ...box, y: box.y - top }]));
    const boxes = [...moved.values()];
    for (const box of boxes) box.feeders = box.feeders.flatMap((feeder) => moved.get(feeder) ?? []);
    return {
      ...layout,
      boxes,
      height: Math.max(MAX_HEIGHT, ...boxes.map(({ y, height }) => y + height)),
    };
  });
}
