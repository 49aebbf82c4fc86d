// A room between matches: its seats, options, link and record.

import { h } from "../../dom.js";
import { button, chooser, counted, named, ordinal, panel } from "../../parts.js";
import { howToPlay } from "../how-to-play.js";
import { OptionForm, optionList } from "../options.js";
import { share } from "../share.js";
import { isHost, lockSwitch, ownMember, people } from "./people.js";
import { runningScore, statistics } from "./statistics.js";

export class Waiting {
  #app;
  /** The host's form, and the room and match that it is for. */
  #form = null;
  #formFor = null;
  /** Resolves once the daemon has answered every change of an option. */
  #configuring = null;
  #refusals = 0;

  constructor(app) {
    this.#app = app;
  }

  heard() {
    const { client } = this.#app;
    const { room } = client;
    const formFor = room && isHost(client) && `${room.room} ${room.game} ${room.stats?.matches}`;
    if (formFor === this.#formFor) return;
    this.#formFor = formFor;
    this.#form = formFor ? new OptionForm(client.game(room.game)) : null;
  }

  view() {
    const { client } = this.#app;
    const { room, welcome } = client;
    const game = client.game(room.game);
    const kind = room.locked ? "locked" : room.private && "private";
    return h(
      "main.waiting",
      h(
        ".column",
        panel("Players", this.controls(game), people(this.#app)),
        room.scores?.length > 0 &&
          panel("Running score", runningScore(room.scores, welcome.player)),
        room.stats && statistics(room.stats),
      ),
      h(
        ".column",
        panel(
          kind ? `Invite to this ${kind} room` : "Invite",
          share(room.room, welcome),
          lockSwitch(client),
        ),
        panel("Game", this.#game(), this.#options(game), howToPlay(this.#app, game)),
      ),
    );
  }

  /** Ready, start or take a seat, under a line that says what the room is waiting for. */
  controls(game) {
    const { client } = this.#app;
    const { room } = client;
    const ready = room.seats[room.seat]?.ready;
    const disabled = Boolean(this.#form?.marked);
    const played = room.stats?.players.some(({ name }) => name === room.seats[room.seat]?.name);
    const word = ready ? "Not ready" : room.phase === "over" && played ? "Rematch" : "Ready";
    const toggle = async () => {
      await this.#configuring;
      if (!this.#form?.marked) client.request({ type: "ready", ready: !ready });
    };
    const start = () => client.request({ type: "start" });
    // A host who waits for a turn has no Ready to say first.
    const first = room.seat === null ? room.seats.some((seat) => seat.ready && !seat.bot) : ready;
    const mayStart = isHost(client) && first && room.seats.length >= game.min_seats;
    const buttons = [
      room.seat === null
        ? this.seatButton(game)
        : button(word, toggle, { class: !ready && "primary", disabled }),
      mayStart && button("Start now", start, { disabled }),
    ];
    const { queue } = ownMember(client);
    const place = queue ? `You are ${ordinal(queue)} in line for a seat. ` : "You are watching. ";
    const watching = room.seat === null && place;
    const news = h("p", { class: disabled ? "trouble" : "dim" }, watching, this.#awaited(game));
    return h(".controls", news, h(".buttons", buttons));
  }

  /** What a spectator can do about getting a seat. */
  seatButton(game) {
    const { client } = this.#app;
    const { room, seats, tournament } = client.room;
    if (tournament || client.tournament) return null;
    if (ownMember(client).queue)
      return button("Only watch", () => client.request({ type: "watch", room }));
    const open = game.drop_in
      ? seats.filter(({ left, level }) => !left && !level).length < game.max_seats
      : seats.length < game.max_seats && !client.running;
    const join = () => client.request({ type: "join", room, queue: true });
    return button(open ? "Take a seat" : "Wait for a turn", join, { class: open && "primary" });
  }

  #awaited(game) {
    const { room, startsIn } = this.#app.client;
    const missing = game.min_seats - room.seats.length;
    const unready = room.seats.filter((seat) => !seat.ready || !(seat.connected || seat.bot));
    if (this.#form?.marked) return `Correct the option “${this.#form.marked}” first.`;
    if (startsIn !== null) return `Starting in ${Math.ceil(startsIn)}…`;
    if (missing > 0) return `Waiting for ${counted(missing, "more player")}.`;
    if (unready.length !== 1)
      return `Waiting for ${counted(unready.length, "player")} to be ready.`;
    if (unready[0] === room.seats[room.seat]) return "Ready when you are.";
    return ["Waiting for ", named(unready[0].name), "."];
  }

  #game() {
    const { client } = this.#app;
    if (!this.#form) return null;
    const games = client.welcome.games.map(({ name, title }) => [name, title]);
    const change = async (game) => {
      // A refusal would otherwise leave the list on a game that the room does not have.
      if (await client.request({ type: "configure", game })) this.#refusals += 1;
      this.#app.redraw();
    };
    return h("div", { key: this.#refusals }, chooser("Play next", games, client.room.game, change));
  }

  #options(game) {
    const { room, status } = this.#app.client;
    if (!this.#form) return optionList(game, room);
    const rows = this.#form.rows(room, (name, edit) => this.#configure(name, edit));
    return rows.length > 0 && h("fieldset", { disabled: status === "reconnecting" }, rows);
  }

  #configure(name, edit) {
    const { client } = this.#app;
    // The match must not start on a value that is half typed, or on the one before it.
    const asking = client.awaits(({ type }) => type === "ready");
    if (asking || client.room.seats[client.room.seat]?.ready) {
      client.request({ type: "ready", ready: false });
    }
    if (edit.fault) return this.#app.redraw();
    const request = { type: "configure", options: { [name]: edit.value } };
    // Answers come in order, so the last change is the one to wait for.
    this.#configuring = client.request(request, { quiet: true }).then((error) => {
      Object.assign(edit, { pending: false, fault: error?.message });
      this.#app.redraw();
    });
  }
}
