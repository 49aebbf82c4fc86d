// A match's results, for its last screen and for the history.

import { h } from "../dom.js";
import { counted, helpedMark, named, table } from "../parts.js";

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
  // A team, or someone who plays alone, wins or loses against the game.
  const { won, score } = mine ?? results.find(({ forfeit }) => !forfeit) ?? results[0];
  if (won != null) {
    const word = mine ? (won ? "You win!" : "You lose.") : won ? "Won." : "Lost.";
    return { headline: `${word} ${counted(score, "point")}`, mood: won ? "won" : "lost" };
  }
  if (winners.length === results.length) {
    const alone = game.cooperative || results.length === 1;
    return { headline: alone ? counted(score, "point") : "A draw", mood: "even" };
  }
  if (mine?.rank === 1)
    return { headline: winners.length > 1 ? "You share the win!" : "You win!", mood: "won" };
  if (mine && results.length > 2)
    return { headline: `You came ${ordinal(mine.rank)}`, mood: "lost" };
  if (winners.length > 2) return { headline: `${winners.length} share the win`, mood: "even" };
  const names = winners.map(({ name }, index) => [index > 0 && " and ", named(name)]);
  return { headline: [names, winners.length > 1 ? " win" : " wins"], mood: mine ? "lost" : "even" };
}

export function resultsTable({ results, seat }) {
  const rows = [...results]
    .sort((a, b) => a.rank - b.rank)
    .map((result) => ({
      you: result.seat === seat,
      cells: [
        result.won == null ? ordinal(result.rank) : result.won ? "Won" : "Lost",
        [named(result.name), result.forfeit ? h("small", " left") : result.helped && helpedMark()],
        result.score,
      ],
    }));
  return h(
    ".ranked",
    table([results[0]?.won == null ? "Place" : "Result", "Player", "Score"], rows),
  );
}
