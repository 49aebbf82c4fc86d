// What the big screen draws for a room, a tournament or the whole server.

import { h } from "../dom.js";
import { linkTo } from "../net/links.js";
import { counted, icon, listed, named, seatColour } from "../parts.js";
import { leaderboard } from "../screens/records/leaderboard.js";
import { outcome, resultsTable } from "../screens/results.js";
import { runningScore } from "../screens/room/statistics.js";
import { qrCode } from "../screens/share.js";
import { eventName, presentRound, roundName } from "../screens/tournament/wording.js";
import { inTurn, standings } from "./standings.js";

const ROOM_RESULTS_MS = 15_000;
const MAX_NAMED = 4;
const MAX_RESULTS = 8;
const MAX_RESULTS_IN_A_PANE = 4;
const NAMES_AT_ONCE = 24;
const NAMES_ABOVE_A_TABLE = 12;
const MAX_RANKED = 6;

export function page(director) {
  const { client } = director.subject;
  const draw = client.room ? roomPage : client.tournament ? tournamentPage : serverPage;
  const { title, status, code, invitation, main, side, live } = draw(director, client);
  const address = linkTo(code, client.welcome);
  const typed = address.page.replace(/^http:\/\/|\/$/g, "");
  const how = [h("p.address", typed), code && h("strong.code", code)];
  const news = client.status === "online" ? director.announcement : "Reconnecting…";
  return h(
    ".big-screen",
    h(
      "header",
      h(".about", h("h1", title), h("p.dim", status)),
      !invitation && [h(".how", how), address.reachable && qrCode(address)],
    ),
    news && h("p.announcement", { role: "status" }, news),
    h(
      "main",
      invitation && h("section.way-in", h("h2", invitation), qrCode(address), how),
      main && h("section.display", main),
      live?.length > 0 && h("section.live", { "data-panes": live.length }, live),
      side && h("section.display.beside", side),
    ),
  );
}

function roomPage({ subject }, client) {
  const { room, startsIn } = client;
  const about = { title: client.game(room.game).title, code: room.room };
  const showing = subject.show && (client.running || subject.resultsAge < ROOM_RESULTS_MS);
  if (showing) return { ...about, live: [pane(subject, { alone: true })] };
  const seats = room.seats.map((info, seat) => ({
    ...info,
    colour: seatColour(info.team ?? seat),
  }));
  const queue = room.members?.filter((member) => member.queue) ?? [];
  const people = [...seats, ...queue].filter(({ name }) => name);
  const scores = room.scores?.slice(0, MAX_RANKED) ?? [];
  const next = queue.length > 0 && [" · Next to play: ", listed(seats.map(({ name }) => name))];
  const present = [counted(people.length, "player"), next];
  return {
    ...about,
    status: startsIn === null ? present : `Starting in ${Math.ceil(startsIn)}…`,
    invitation: room.locked ? "This room is locked" : "Scan to play",
    main: [
      names(people, scores.length > 0 ? NAMES_ABOVE_A_TABLE : NAMES_AT_ONCE),
      scores.length > 0 && [h("h2", "Running score"), runningScore(scores)],
    ],
  };
}

function tournamentPage(director, client) {
  const { tournament } = client;
  const { code, phase, standings: entrants } = tournament;
  const title = eventName(tournament, client);
  const live = director.live.map((watcher) => pane(watcher));
  if (phase === "waiting") {
    const status = counted(entrants.length, "entrant");
    return {
      title,
      status,
      code,
      invitation: "Scan to enter",
      live,
      main: live.length === 0 && names(entrants, NAMES_AT_ONCE),
    };
  }
  const status =
    phase === "over"
      ? counted(entrants.length, "entrant")
      : roundName(tournament, presentRound(tournament));
  return { title, status, code, live, main: standings(tournament, live.length > 0) };
}

function serverPage({ live, people, board, missing }, client) {
  const { server, motd } = client.welcome;
  const status = [
    missing && `Nothing has the code ${missing.slice(0, 12)} now.`,
    people && `${people.total} here`,
    motd,
  ];
  const ranking = board && [
    h("h2", client.game(board.game).title),
    leaderboard({ ...board, standings: board.standings.slice(0, MAX_RANKED) }),
  ];
  const about = { title: server, status: status.filter(Boolean).join(" · ") };
  if (live.length > 0)
    return { ...about, live: live.map((watcher) => pane(watcher)), side: ranking };
  const here = names(people?.people ?? [], ranking ? NAMES_ABOVE_A_TABLE : NAMES_AT_ONCE);
  return { ...about, invitation: "Scan to play", main: [here, ranking] };
}

function names(people, atOnce) {
  if (people.length === 0) return h("p.empty", "Nobody yet. Be the first!");
  const chip = ({ name, colour, ready }) =>
    h("li", { style: colour ? { color: colour } : {} }, named(name), ready && icon("check"));
  return h("ul.chips", inTurn(people, atOnce).map(chip));
}

function pane({ client, show, resultsAge }, { alone = false } = {}) {
  const { match, element } = show;
  const players = match.names.filter(Boolean);
  const who = players.length > MAX_NAMED ? counted(players.length, "player") : listed(players);
  const paused = client.room?.phase === "paused" && client.startsIn === null;
  const cover =
    resultsAge >= 0
      ? results(match, alone ? MAX_RESULTS : MAX_RESULTS_IN_A_PANE)
      : paused && h("h2", "Paused");
  return h(
    ".pane",
    { key: client.room?.room },
    !alone && h("h3", client.room?.tournament ? null : `${match.game.title}: `, who),
    h(".window", element, cover && h(".cover", h(".outcome", cover))),
  );
}

function results({ over, game }, most) {
  const best = [...over.results].sort((a, b) => a.rank - b.rank).slice(0, most);
  return [h("h2.won", outcome(over, game).headline), resultsTable({ results: best })];
}
