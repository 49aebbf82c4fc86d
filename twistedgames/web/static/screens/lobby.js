// The games on offer, and the public rooms.

import { h, submitted } from "../dom.js";
import { codeIn } from "../net/links.js";
import { button, counted, icon, named, panel } from "../parts.js";
import { loadScene, pictureOf } from "../play/catalog.js";
import { dialog } from "./dialog.js";
import { OptionForm } from "./options.js";

const PHASES = {
  waiting: "Waiting",
  playing: "Playing",
  paused: "Paused",
  over: "Between matches",
};

export class Lobby {
  #app;
  /** The New room dialog: its `game`, its `form`, and any `trouble` that names no option. */
  #creating = null;
  #listed = false;

  constructor(app) {
    this.#app = app;
  }

  heard(message) {
    const { client } = this.#app;
    if (message.type === "room") {
      loadScene(message.game);
      this.#creating = null;
    }
    if (message.type === "rooms") this.#listed = true;
    else if (message.type === "welcome") this.#listed = Boolean(message.room);
    else if (client.room) this.#listed = false;
    if (this.#listed || client.room || client.status !== "online") return;
    this.#listed = true;
    client.request({ type: "list" }, { quiet: true });
  }

  view() {
    const { client, records } = this.#app;
    const { server, motd, games, name } = client.welcome;
    const title = h(".title", h("img", { src: "icon.svg", alt: "" }), h("h1", server));
    return h(
      ".screen.lobby",
      this.#app.bar(
        title,
        button([icon("trophy"), h("span.wide", "Records")], () => records.open(), {
          "aria-label": "Records",
        }),
        button([icon("person"), named(name)], () => client.stop(), {
          title: "Change your name",
          "aria-label": `${name}: change your name`,
          class: "me",
        }),
      ),
      h(
        "main",
        motd && h("p.motd", motd),
        h(
          "ul.games",
          games.map((game) => this.#card(game)),
        ),
        panel("Rooms", this.#codeForm(), this.#rooms()),
      ),
      this.#app.news(),
      this.#creating && this.#createDialog(this.#creating),
    );
  }

  #card(game) {
    const { name, min_seats: least, max_seats: most } = game;
    const { client } = this.#app;
    const againstBots = async () => {
      if (await client.request({ type: "create", game: name, private: true })) return;
      const seats = Math.max(least, Math.min(most, most > 4 ? 4 : 2));
      for (let seat = 1; seat < seats; seat += 1) client.request({ type: "add_bot" });
      client.request({ type: "ready" });
    };
    const players = least === most ? counted(most, "player") : `${least} to ${most} players`;
    return h(
      "li",
      { key: name, "data-game": name },
      h("img", { src: pictureOf(name), alt: "" }),
      h(".about", h("h2", game.title), h("small", players), h("p.dim", game.summary)),
      h(
        ".buttons",
        button("Play", () => client.request({ type: "quick", game: name }), { class: "primary" }),
        most > 1 && game.levels.length > 0 && button("With bots", againstBots),
        button("New room", () => (this.#creating = { game, form: new OptionForm(game) })),
      ),
    );
  }

  #createDialog(creating) {
    const { game, form, trouble } = creating;
    const close = () => {
      this.#creating = null;
      this.#app.redraw();
    };
    const onsubmit = submitted(async (typed, element) => {
      if (form.marked) return element.querySelector("[aria-invalid=true]").focus();
      const wish = { game: game.name, options: form.changes, private: "private" in typed };
      const error = await this.#app.client.request({ type: "create", ...wish }, { quiet: true });
      creating.trouble = error && !form.mark(error) && error.message;
      this.#app.redraw();
    });
    return dialog(
      `New room: ${game.title}`,
      close,
      h(
        "form",
        { onsubmit, novalidate: true },
        form.rows(),
        h(
          "label.option",
          "Private: only by its code or link",
          h("input", { type: "checkbox", name: "private" }),
        ),
        trouble && h("p.fault", { role: "alert" }, trouble),
        h(".buttons", button("Cancel", close), h("button.primary", { autofocus: true }, "Create")),
      ),
    );
  }

  #codeForm() {
    const onsubmit = submitted(({ code }) => this.#app.links.join(codeIn(code)));
    const props = {
      name: "code",
      placeholder: "Room code",
      "aria-label": "Room code",
      required: true,
    };
    const input = h("input", {
      ...props,
      autocomplete: "off",
      autocapitalize: "characters",
      spellcheck: "false",
    });
    return h("form.inline", { onsubmit }, input, h("button", "Go"));
  }

  #rooms() {
    const { rooms = [], total = 0 } = this.#app.client.rooms ?? {};
    if (!rooms.length) return h("p.empty", "No rooms yet. Pick a game to open the first.");
    const more = total > rooms.length && h("p.dim", `and ${total - rooms.length} more`);
    return [
      h(
        "ul.rooms",
        rooms.map((room) => this.#row(room)),
      ),
      more,
    ];
  }

  #row({ room, game, phase, host, players, max_seats: most, spectators }) {
    const open = ["waiting", "over"].includes(phase) && players < most;
    const watching = spectators > 0 ? ` · ${spectators} watching` : "";
    return h(
      "li",
      { key: room, "data-room": room },
      h("img", { src: pictureOf(game), alt: "" }),
      h(
        ".about",
        h("b", this.#app.client.game(game).title, " · ", named(host)),
        h("small", h("code", room), ` ${PHASES[phase] ?? phase} · ${players}/${most}${watching}`),
      ),
      button("Watch", () => this.#app.client.request({ type: "watch", room })),
      open && button("Join", () => this.#app.links.join(room), { class: "primary" }),
    );
  }
}
