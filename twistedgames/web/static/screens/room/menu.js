// What the room's screen offers between matches, as a dialog for use during one.

import { h } from "../../dom.js";
import { button } from "../../parts.js";
import { speaker } from "../../sound.js";
import { howToPlay } from "../how-to-play.js";
import { share } from "../share.js";
import { lockSwitch, people } from "./people.js";

export function roomMenu(app) {
  const { client, dialogs } = app;
  const { room, welcome } = client;
  const game = client.game(room.game);
  return [
    `Room ${room.room}`,
    h(
      ".buttons",
      dialogs.closer(),
      howToPlay(app, game),
      button(speaker.muted ? "Sound on" : "Sound off", () => speaker.toggle()),
      room.seat === null && app.room.waiting.seatButton(game),
      lockSwitch(client),
    ),
    people(app),
    share(room.room, welcome),
  ];
}
