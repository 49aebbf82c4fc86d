// One match of the tournament in full, and what its organiser can do about it.

import { h } from "../../dom.js";
import { button, named, ordinal, table } from "../../parts.js";
import { isThirdPlace, roundName } from "./wording.js";

const UNDONE = "Any later match whose players change is undone.";
const PHASES = {
  waiting: "Still to come",
  due: "Its players are gathering",
  playing: "Being played",
  over: "Over",
};

export const isOrganiser = ({ tournament, welcome }) => tournament.organiser === welcome.player;

/** Someone whose own match is ready stays in its room. */
export const mayWatch = ({ room }) => room?.phase !== "waiting" || room.seat === null;

export function matchDialog(app, number) {
  const { client, dialogs } = app;
  const { tournament } = client;
  const match = tournament?.matches.find((each) => each.number === number);
  if (!match) return null;
  const { phase, note, slots, room } = match;
  const rows = slots.map(({ rank, name, score }) => ({
    cells: [rank && ordinal(rank), named(name || "Nobody"), score],
  }));
  const watch = () => client.request({ type: "watch", room });
  const replay = () =>
    dialogs.confirm(
      { title: `Play match ${number} again?`, text: UNDONE, yes: "Play it again" },
      () => client.request({ type: "replay_match", match: number }),
    );
  const players = slots.filter(({ member }) => member);
  const decidable = players.length > 1 && slots.every(({ member, name }) => member || !name);
  const round = isThirdPlace(match) ? null : roundName(tournament, match.round);
  return [
    `Match ${number}`,
    h("p.dim", [round, PHASES[phase], note].filter(Boolean).join(" · ")),
    h(".ranked", table(["Place", "Player", "Score"], rows)),
    phase === "playing" && mayWatch(client) && button("Watch", watch, { class: "primary" }),
    isOrganiser(client) &&
      decidable && [
        button(phase === "over" ? "Correct the result" : "Decide the result", () =>
          dialogs.open(correction(app, number, players)),
        ),
        phase !== "waiting" && button("Have it played again", replay),
      ],
    dialogs.closer(),
  ];
}

/** The organiser presses the names in finishing order. The last one follows from the rest. */
function correction({ client, dialogs }, match, players) {
  const order = [];
  const send = (finishers, draw) => {
    dialogs.close();
    client.request({ type: "correct", match, order: finishers.map(({ member }) => member), draw });
  };
  return () => {
    const rest = players.filter((slot) => !order.includes(slot));
    const decided = rest.length === 1 && [...order, ...rest];
    const pick = (slot) => button(named(slot.name), () => order.push(slot), { key: slot.member });
    const mayDraw = client.tournament?.format === "league" && order.length === 0;
    return [
      `The result of match ${match}`,
      order.length > 0 &&
        h(
          "ol",
          (decided || order).map(({ name }) => h("li", named(name))),
        ),
      h(
        "p.dim",
        decided ? UNDONE : order.length > 0 ? `Who came ${ordinal(order.length + 1)}?` : "Who won?",
      ),
      !decided && rest.map(pick),
      mayDraw && button("It was a draw", () => send(players, true)),
      h(
        ".buttons",
        dialogs.closer("Cancel"),
        decided && button("Save", () => send(decided, false), { class: "primary" }),
      ),
    ];
  };
}
