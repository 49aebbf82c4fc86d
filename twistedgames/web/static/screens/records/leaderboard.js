import { h } from "../../dom.js";
import { named, table } from "../../parts.js";

export function leaderboard(board) {
  if (!board) return h("p.empty", "Loading…");
  const rated = board.by === "rating";
  if (board.standings.length === 0) {
    return h(
      "p.empty",
      rated ? "No ratings yet. Play another person to get one." : "No scores yet.",
    );
  }
  const rows = board.standings.map(({ rank, name, value, matches, you }) => ({
    you,
    cells: [rank, named(name), matches, value],
  }));
  return h(".ranked", table(["Rank", "Player", "Matches", rated ? "Rating" : "Best score"], rows));
}
