// A room between matches: its seats, options, link and record.

import { h } from "../dom.js";
import {
  button,
  counted,
  duration,
  icon,
  iconButton,
  named,
  panel,
  seatColour,
  table,
} from "../parts.js";
import { label } from "../play/schema.js";
import { optionInputs, optionList, readOptions } from "./options.js";
import { share } from "./share.js";

export function roomBar(app, ...middle) {
  const { room, game, spectators } = app.client.room;
  const title = h(
    ".title",
    iconButton("back", "Leave (Esc)", () => app.match.leave()),
    h("h1", app.client.game(game).title),
    h("code", room),
  );
  const audience = spectators > 0 && h("small.wide", `${spectators} watching`);
  return app.bar([title, middle], audience, app.chat.toggle());
}

export function roomScreen(app) {
  const { room, welcome } = app.client;
  const game = app.client.game(room.game);
  return h(
    ".screen.room",
    roomBar(app),
    h(
      "main",
      h(
        ".column",
        panel("Players", seats(app, game), controls(app, game)),
        room.stats && statistics(room.stats),
      ),
      h(
        ".column",
        share(room, welcome),
        game.options.length > 0 && panel("Options", options(app, game)),
      ),
    ),
    app.chat.view(),
  );
}

const isHost = (room) => room.seat !== null && room.seat === room.host;

function seats(app, game) {
  const { room } = app.client;
  const taken = room.seats.map((info, seat) => {
    const notes = [
      seat === room.seat && "you",
      seat === room.host && "host",
      info.bot && "bot",
      !info.connected && !info.bot && "away",
    ];
    const remove = () => app.send({ type: "remove_bot", seat });
    return h(
      "li",
      { style: { "--seat": seatColour(seat) } },
      h(".avatar", { "aria-hidden": true }, [...info.name][0]),
      h(".about", h("b", named(info.name)), h("small", notes.filter(Boolean).join(" · "))),
      info.ready && h("span.ready", icon("check"), "Ready"),
      info.level && room.seat !== null && iconButton("close", `Remove ${info.name}`, remove),
    );
  });
  const free = game.max_seats - taken.length;
  const add = (level) =>
    button(`+ ${label(level)} bot`, () => app.send({ type: "add_bot", level }));
  const vacancy =
    free > 0 &&
    h(
      "li.free",
      h(".about.dim", counted(free, "free seat")),
      room.seat !== null && game.levels.map(add),
    );
  return h("ul.seats", taken, vacancy);
}

/** Ready, start or take a seat, under a line that says what the room is waiting for. */
export function controls(app, game, again = false) {
  const { room, startsIn } = app.client;
  const ready = room.seats[room.seat]?.ready;
  const missing = game.min_seats - room.seats.length;
  const unready = room.seats.filter((seat) => !seat.ready);
  let news = `Waiting for ${counted(unready.length, "player")} to be ready.`;
  if (unready.length === 1) news = ["Waiting for ", named(unready[0].name), "."];
  if (unready.length === 1 && room.seat !== null && !ready) news = "Ready when you are.";
  if (missing > 0) news = `Waiting for ${counted(missing, "more player")}.`;
  if (startsIn !== null) news = `Starting in ${Math.ceil(startsIn)}…`;

  const toggle = () => app.send({ type: "ready", ready: !ready });
  const start =
    isHost(room) && ready && missing <= 0 && button("Start now", () => app.send({ type: "start" }));
  const sit =
    room.seats.length < game.max_seats &&
    button("Take a seat", () => app.links.join(room.room), { class: "primary" });
  const word = ready ? "Not ready" : again || room.stats ? "Rematch" : "Ready";
  const buttons =
    room.seat === null
      ? sit
      : [button(word, toggle, { class: !ready && "primary", autofocus: again }), start];
  return h(".controls", h("p.dim", news), h(".buttons", buttons));
}

function options(app, game) {
  const { room } = app.client;
  if (!isHost(room)) return optionList(game, room.options);
  const onchange = ({ target: { form } }) => {
    const changed = form.reportValidity() && readOptions(game, form);
    if (changed) app.send({ type: "configure", options: changed });
  };
  return h(
    "form",
    { onchange, onsubmit: (event) => event.preventDefault() },
    optionInputs(game, room.options),
  );
}

function statistics(stats) {
  const rows = stats.players.map((player) => ({
    cells: [named(player.name), player.wins, player.defeats, player.last_score, player.total_score],
  }));
  const list = (names) => names.map((name, index) => [index > 0 && ", ", named(name)]);
  const facts = [
    ["Mean score", stats.mean_score.toFixed(1)],
    stats.most_defeats.length > 0 && ["Most defeats", list(stats.most_defeats)],
    stats.fewest_defeats.length > 0 && ["Fewest defeats", list(stats.fewest_defeats)],
    ["Last match", duration(stats.last_seconds)],
    ["In all", duration(stats.total_seconds)],
  ];
  return panel(
    `After ${counted(stats.matches, "match", "matches")}`,
    table(["Player", "Wins", "Defeats", "Last", "Total"], rows),
    h(
      "dl.facts",
      facts.filter(Boolean).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
    ),
  );
}
