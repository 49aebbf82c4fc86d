// A room between matches: its seats, options, link and record.

import { h } from "../../dom.js";
import { button, counted, icon, iconButton, named, panel, seatColour } from "../../parts.js";
import { label } from "../../play/schema.js";
import { OptionForm, optionList } from "../options.js";
import { share } from "../share.js";
import { statistics } from "./statistics.js";

const isHost = (room) => room.seat !== null && room.seat === room.host;

export class Waiting {
  #app;
  /** The host's form, and the room and match that it is for. */
  #form = null;
  #formFor = null;
  /** Resolves once the daemon has answered every change of an option. */
  #configuring = null;

  constructor(app) {
    this.#app = app;
  }

  heard() {
    const { client } = this.#app;
    const { room } = client;
    const formFor = room && isHost(room) && `${room.room} ${room.game} ${room.stats?.matches}`;
    if (formFor === this.#formFor) return;
    this.#formFor = formFor;
    this.#form = formFor ? new OptionForm(client.game(room.game)) : null;
  }

  view() {
    const { room, welcome } = this.#app.client;
    const game = this.#app.client.game(room.game);
    return h(
      "main.waiting",
      h(
        ".column",
        panel("Players", this.controls(game), this.#seats(game)),
        room.stats && statistics(room.stats),
      ),
      h(
        ".column",
        share(room, welcome),
        game.options.length > 0 && panel("Options", this.#options(game)),
      ),
    );
  }

  /** Ready, start or take a seat, under a line that says what the room is waiting for. */
  controls(game) {
    const { client, links } = this.#app;
    const { room } = client;
    const ready = room.seats[room.seat]?.ready;
    const disabled = Boolean(this.#form?.marked);
    const word = ready ? "Not ready" : room.stats || client.match ? "Rematch" : "Ready";
    const toggle = async () => {
      await this.#configuring;
      if (!this.#form?.marked) client.request({ type: "ready", ready: !ready });
    };
    const start = () => client.request({ type: "start" });
    const mayStart = isHost(room) && ready && room.seats.length >= game.min_seats;
    const buttons =
      room.seat === null
        ? room.seats.length < game.max_seats &&
          button("Take a seat", () => links.join(room.room), { class: "primary" })
        : [
            button(word, toggle, { class: !ready && "primary", disabled }),
            mayStart && button("Start now", start, { disabled }),
          ];
    const watching = room.seat === null && "You are watching. ";
    const news = h("p", { class: disabled ? "trouble" : "dim" }, watching, this.#awaited(game));
    return h(".controls", news, h(".buttons", buttons));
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

  #seats(game) {
    const { client } = this.#app;
    const { room } = client;
    const taken = room.seats.map((info, seat) => {
      const notes = [
        seat === room.seat && "you",
        seat === room.host && "host",
        info.bot && "bot",
        !info.connected && !info.bot && "away",
      ];
      const remove = () => client.request({ type: "remove_bot", seat });
      return h(
        "li",
        { key: info.name, style: { "--seat": seatColour(seat) } },
        h(".avatar", { "aria-hidden": true }, [...info.name][0]),
        h(".about", h("b", named(info.name)), h("small", notes.filter(Boolean).join(" · "))),
        info.ready && h("span.ready", { title: "Ready" }, icon("check"), h("span.wide", "Ready")),
        info.level && room.seat !== null && iconButton("close", `Remove ${info.name}`, remove),
      );
    });
    const free = game.max_seats - taken.length;
    const add = (level) =>
      button(`+ ${label(level)} bot`, () => client.request({ type: "add_bot", level }));
    const vacancy =
      free > 0 &&
      h(
        "li.free",
        h(".about.dim", counted(free, "free seat")),
        room.seat !== null && game.levels.map(add),
      );
    return h("ul.seats", taken, vacancy);
  }

  #options(game) {
    const { room, status } = this.#app.client;
    if (!this.#form) return optionList(game, room.options);
    const rows = this.#form.rows(room.options, (name, edit) => this.#configure(name, edit));
    return h("fieldset", { disabled: status === "reconnecting" }, rows);
  }

  #configure(name, edit) {
    const { client } = this.#app;
    // The match must not start on a value that is half typed, or on the one before it.
    const asking = client.awaits(({ type }) => type === "ready");
    if (asking || client.room.seats[client.room.seat].ready) {
      client.request({ type: "ready", ready: false });
    }
    if (edit.fault) return;
    const request = { type: "configure", options: { [name]: edit.value } };
    // Answers come in order, so the last change is the one to wait for.
    this.#configuring = client.request(request, { quiet: true }).then((error) => {
      Object.assign(edit, { pending: false, fault: error?.message });
      this.#app.redraw();
    });
  }
}
