// A match's results, for its last screen and for the history.

import { h } from "../dom.js";
import {
  counted,
  helpedMark,
  listed,
  named,
  ordinal,
  seatColour,
  table,
  teamName,
} from "../parts.js";

/** What the results mean to the reader: a headline, and "won", "lost" or "even". */
export function outcome({ results, seat }, game) {
  const mine = results.find((result) => result.seat === seat);
  const winners = results.filter(({ rank }) => rank === 1);
  if (mine?.forfeit)
    return { headline: mine.removed ? "You were removed" : "You left", mood: "lost" };
  if (results.length === 0) return { headline: "Nobody was left", mood: "even" };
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
  const [team, ...others] = new Set(winners.map((winner) => winner.team));
  if (team != null && others.length === 0) {
    if (mine?.team === team) return { headline: "Your team wins!", mood: "won" };
    return { headline: `${teamName(team)} wins`, mood: mine ? "lost" : "even" };
  }
  if (mine?.rank === 1)
    return { headline: winners.length > 1 ? "You share the win!" : "You win!", mood: "won" };
  if (mine && results.length > 2)
    return { headline: `You came ${ordinal(mine.rank)}`, mood: "lost" };
  if (winners.length > 2) return { headline: `${winners.length} share the win`, mood: "even" };
  const names = listed(winners.map(({ name }) => name));
  return { headline: [names, winners.length > 1 ? " win" : " wins"], mood: mine ? "lost" : "even" };
}

export function resultsTable({ results, seat }) {
  const rated = results.some(({ rating }) => rating != null);
  const rows = [...results]
    .sort((a, b) => a.rank - b.rank || a.team - b.team || b.score - a.score)
    .map((result) => ({
      you: result.seat === seat,
      cells: [place(result, results.length), player(result), result.score].concat(
        rated ? [rating(result)] : [],
      ),
    }));
  const headings = [results[0]?.won == null ? "Place" : "Result", "Player", "Score"];
  return h(".ranked", table(rated ? [...headings, "Rating"] : headings, rows));
}

function place({ rank, won }, players) {
  if (won != null) return won ? "Won" : "Lost";
  return h("span", { class: rank < Math.min(players, 4) && `medal medal${rank}` }, ordinal(rank));
}

const player = ({ name, team, forfeit, removed, helped }) => [
  named(name),
  team != null && h("small.team", { style: { "--team": seatColour(team) } }, teamName(team)),
  forfeit ? h("small", removed ? " removed" : " left") : helped && helpedMark(),
];

function rating({ rating, rating_change: change }) {
  if (rating == null) return "";
  const signed = change < 0 ? `−${-change}` : `+${change ?? 0}`;
  return [rating, " ", h("small", { class: change < 0 ? "trouble" : "gain" }, signed)];
}
