// A room's record: of one game over its rematches, and of all its games together.

import { h } from "../../dom.js";
import { counted, duration, listed, named, panel, table } from "../../parts.js";

export function runningScore(scores, you) {
  const rows = scores.map(({ member, name, points, matches, wins }) => ({
    you: member === you,
    cells: [
      scores.findIndex((each) => each.points === points) + 1,
      named(name),
      matches,
      wins,
      points,
    ],
  }));
  return h(".ranked", table(["", "Player", "Played", "Wins", "Points"], rows));
}

export function statistics(stats) {
  const several = stats.matches > 1;
  const headings = ["Player", "Wins", "Defeats", ...(several ? ["Last", "Total"] : ["Score"])];
  const rows = stats.players.map(({ name, wins, defeats, last_score, total_score }) => ({
    cells: [named(name), wins, defeats, last_score, ...(several ? [total_score] : [])],
  }));
  const facts = [
    stats.players.length > 1 && ["Mean score", stats.mean_score.toFixed(1)],
    stats.most_defeats.length > 0 && ["Most defeats", listed(stats.most_defeats)],
    stats.fewest_defeats.length > 0 && ["Fewest defeats", listed(stats.fewest_defeats)],
    ["Last match", duration(stats.last_seconds)],
    several && ["In all", duration(stats.total_seconds)],
  ];
  return panel(
    `After ${counted(stats.matches, "match", "matches")}`,
    table(headings, rows),
    h(
      "dl.facts",
      facts.filter(Boolean).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
    ),
  );
}
