// Where a tournament stands: its bracket, or its table and matches.

import { h } from "../../dom.js";
import { icon, listed, named, panel, table } from "../../parts.js";
import { bracket, layOut } from "./bracket.js";
import { matchCard } from "./match-card.js";
import { champions, roundName } from "./wording.js";

const MAX_CHAMPIONS = 3;

/** `onclick(match)` makes each match a button. */
export function overview(tournament, you, onclick) {
  const { format, phase, matches, standings } = tournament;
  const crown = phase === "over" && champion(tournament);
  if (format === "knockout") {
    const picture = bracket(layOut(tournament), { you, onclick });
    return [
      crown,
      panel("Bracket", h(".pan", { tabindex: 0, role: "group", "aria-label": "Bracket" }, picture)),
    ];
  }
  const rounds = [...new Set(matches.map(({ round }) => round))].map((round) => [
    h("h3.dim", roundName(tournament, round)),
    h(
      ".fixtures",
      matches
        .filter((match) => match.round === round)
        .map((match) => matchCard(match, { you, onclick })),
    ),
  ]);
  return [
    crown,
    panel("Table", leagueTable(standings, standings[0]?.points, you)),
    panel("Matches", rounds),
  ];
}

export function champion(tournament) {
  const names = champions(tournament);
  if (names.length === 0) return h("p.champion", "Nobody turned up to win it");
  const who = names.length > MAX_CHAMPIONS ? `${names.length} entrants` : listed(names);
  return h(
    "p.champion",
    icon("trophy"),
    h("span", who, names.length > 1 ? " share the win" : " wins"),
  );
}

/** Behind each name is a bar, which is full at `most` points. */
export function leagueTable(standings, most, you) {
  const rows = standings.map(
    ({ member, name, rank, points, played, wins, draws, losses, withdrawn }) => ({
      you: member === you,
      cells: [
        rank,
        h(
          ".bar",
          { style: { "--share": points / (most || 1) } },
          named(name),
          withdrawn && h("small", " withdrew"),
        ),
        ...[played, wins, draws, losses],
        h("b", points),
      ],
    }),
  );
  const short = (word) => h("abbr", { title: word }, word[0]);
  return h(
    ".ranked.league",
    table(["", "Player", ...["Played", "Won", "Drawn", "Lost"].map(short), "Points"], rows),
  );
}
