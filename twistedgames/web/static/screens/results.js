// A match's results, for its last screen and for the history.

import { h } from "../dom.js";
import { named, table } from "../parts.js";

const ordinal = (rank) =>
  rank +
  ({ one: "st", two: "nd", few: "rd" }[
    new Intl.PluralRules("en", { type: "ordinal" }).select(rank)
  ] ?? "th");

/** What the results mean to the reader: a headline, and "won", "lost" or "even". */
export function outcome({ results, seat }, game) {
  const mine = results.find((result) => result.seat === seat);
  const winners = results.filter(({ rank }) => rank === 1);
  if (mine?.forfeit) return { headline: "You left", mood: "lost" };
  // A team, or someone who plays alone, has a score to beat and no winner.
  if (winners.length === results.length) {
    return {
      headline: game.cooperative || results.length === 1 ? `${results[0].score} points` : "A draw",
      mood: "even",
    };
  }
  if (mine?.rank === 1)
    return { headline: winners.length > 1 ? "You share the win!" : "You win!", mood: "won" };
  if (mine && results.length > 2)
    return { headline: `You came ${ordinal(mine.rank)}`, mood: "lost" };
  const names = winners.map(({ name }, index) => [index > 0 && " and ", named(name)]);
  return { headline: [names, winners.length > 1 ? " win" : " wins"], mood: mine ? "lost" : "even" };
}

export function resultsTable({ results, seat }) {
  const rows = [...results]
    .sort((a, b) => a.rank - b.rank)
    .map((result) => ({
      you: result.seat === seat,
      cells: [
        ordinal(result.rank),
        [named(result.name), result.forfeit && h("small", " left")],
        result.score,
      ],
    }));
  return h(".ranked", table(["Place", "Player", "Score"], rows));
}
