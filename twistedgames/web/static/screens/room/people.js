// Who is in a room: in its seats, on its teams, in the queue and watching. And what the host can do to them.

import { h } from "../../dom.js";
import {
  button,
  counted,
  icon,
  iconButton,
  named,
  ordinal,
  seatColour,
  teamName,
} from "../../parts.js";
import { label } from "../../forms/words.js";

// With more people than this, they are drawn smaller.
const CROWD = 8;

export const isHost = ({ room, welcome }) => room.host_member === welcome.player;

const memberOf = (room, member) => room.members?.find((each) => each.member === member);

export const ownMember = ({ room, welcome }) => memberOf(room, welcome.player) ?? {};

export function lockSwitch(client) {
  const locked = Boolean(client.room.locked);
  const toggle = () => client.request({ type: "lock", locked: !locked });
  return isHost(client) && button(locked ? "Unlock the room" : "Lock the room", toggle);
}

export function people(app) {
  const { client } = app;
  const { room } = client;
  const game = client.game(room.game);
  const seated = room.seats.map((info, seat) => ({ ...info, seat })).filter(({ name }) => name);
  const unseated = room.members?.filter(({ seat }) => seat == null) ?? [];
  const list = (entries) =>
    entries.length > 0 &&
    h(
      "ul.seats",
      { class: seated.length + unseated.length > CROWD && "crowd" },
      entries.map((each) => row(app, each)),
    );
  const side = (team) => {
    const mayJoin = room.seat !== null && !client.running && room.seats[room.seat].team !== team;
    const join = button(`Join ${teamName(team)}`, () => client.request({ type: "team", team }));
    return h(
      "section.side",
      { style: { "--team": seatColour(team) } },
      h(".heading", h("h3", teamName(team)), mayJoin && join),
      list(seated.filter((info) => info.team === team)),
    );
  };
  const sideless = seated.filter(({ team }) => team == null);
  return [
    Array.from({ length: game.teams ?? 0 }, (_, team) => side(team)),
    game.teams &&
      sideless.length > 0 &&
      h("small", "These go to the smallest team, unless they choose:"),
    list(sideless),
    !client.running && vacancy(client, game, game.max_seats - seated.length),
    list(unseated),
  ];
}

function row(app, { seat, name, member, team, queue, bot, level, ready, connected }) {
  const { client, dialogs } = app;
  const { room, welcome, running } = client;
  const you = member === welcome.player;
  const notes = [
    you && "you",
    member && member === room.host_member && "host",
    bot && "bot",
    seat == null
      ? queue
        ? `${ordinal(queue)} in line`
        : "watching"
      : !connected && !bot && "away",
    memberOf(room, member)?.muted && "muted",
  ];
  const removeBot = () => client.request({ type: "remove_bot", seat });
  const manage = () => dialogs.open(() => hostsChoices(app, member));
  return h(
    "li",
    {
      key: member ?? name,
      style: { "--seat": seat == null ? "var(--dim)" : seatColour(team ?? seat) },
    },
    h(".avatar", { "aria-hidden": true }, [...name][0]),
    h(".about", h("b", named(name)), h("small", notes.filter(Boolean).join(" · "))),
    ready &&
      !running &&
      h("span.ready", { title: "Ready" }, icon("check"), h("span.wide", "Ready")),
    level && mayArrangeBots(client) && iconButton("close", `Remove ${name}`, removeBot),
    !you &&
      isHost(client) &&
      memberOf(room, member) &&
      iconButton("more", `Manage ${name}`, manage),
  );
}

const mayArrangeBots = (client) =>
  !client.running && !client.room.tournament && (client.room.seat !== null || isHost(client));

function vacancy(client, game, free) {
  const add = (level) =>
    button(`+ ${label(level)} bot`, () => client.request({ type: "add_bot", level }));
  const bots = mayArrangeBots(client) && game.levels.map(add);
  return free > 0 && h("ul.seats", h("li.free", h(".about.dim", counted(free, "free seat")), bots));
}

function hostsChoices({ client, dialogs }, member) {
  const found = memberOf(client.room, member);
  if (!found || !isHost(client)) return null;
  const { name, seat, queue, muted } = found;
  const ask = (type, fields) => () => {
    dialogs.close();
    client.request({ type, member, ...fields });
  };
  const removal = {
    title: `Remove ${name}?`,
    text: "They cannot come back to this room.",
    yes: "Remove",
  };
  return [
    name,
    button(muted ? "Unmute" : "Mute", ask("mute", { muted: !muted })),
    (seat != null || queue != null) && button("Make them the host", ask("pass_host")),
    button("Remove from the room", () => dialogs.confirm(removal, ask("kick")), {
      class: "danger",
    }),
    dialogs.closer(),
  ];
}
