// The games on offer, the public rooms and tournaments, and who is here.

import { h, submitted } from "../../dom.js";
import { codeIn } from "../../net/links.js";
import { button, counted, icon, iconButton, named, panel, seatRange } from "../../parts.js";
import { loadScene, pictureOf } from "../../play/catalog.js";
import { showRules } from "../how-to-play.js";
import { bigScreenLink } from "../share.js";
import { eventName } from "../tournament/wording.js";
import { canCompete, newRoom, newTournament } from "./create.js";
import { playerMenu } from "./player.js";

const PHASES = {
  waiting: "Waiting",
  playing: "Playing",
  paused: "Paused",
  over: "Between matches",
};

export class Lobby {
  #app;
  #listed = false;
  #askedWho = false;
  #people = null;

  constructor(app) {
    this.#app = app;
  }

  heard(message) {
    const { client } = this.#app;
    if (["room", "tournament"].includes(message.type)) loadScene(message.game);
    if (message.type === "people") this.#people = message;
    if (message.type === "rooms") this.#listed = true;
    else if (message.type === "welcome") this.#listed = Boolean(message.room);
    else if (client.room) this.#listed = false;
    if (message.type === "welcome" || client.room) this.#askedWho = false;
    if (client.room || client.status !== "online") return;
    if (!this.#listed) client.request({ type: "list" }, { quiet: true });
    if (!this.#askedWho) client.request({ type: "who" }, { quiet: true });
    this.#listed = this.#askedWho = true;
  }

  view() {
    const { client, dialogs, records } = this.#app;
    const { server, motd, games, name } = client.welcome;
    const title = h(".title", h("img", { src: "icon.svg", alt: "" }), h("h1", server));
    return h(
      ".screen.lobby",
      this.#app.bar(
        title,
        button([icon("trophy"), h("span.wide", "Records")], () => records.open(), {
          "aria-label": "Records",
        }),
        button([icon("person"), named(name)], () => dialogs.open(playerMenu(this.#app)), {
          title: "Your name and devices",
          "aria-label": `${name}: your name and devices`,
          class: "me",
        }),
      ),
      h(
        "main",
        motd && h("p.motd", motd),
        this.#codeForm(),
        h(
          "ul.games",
          games.map((game) => this.#card(game)),
        ),
        h(
          ".happening",
          panel("Rooms", this.#rooms()),
          panel("Tournaments", this.#organise(), this.#tournaments()),
          panel("Who is here", bigScreenLink(), this.#here()),
        ),
      ),
      this.#app.news(),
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
    const rules = () => showRules(this.#app, game);
    return h(
      "li",
      { key: name, "data-game": name },
      h("img", { src: pictureOf(name), alt: "" }),
      h(".about", h("h2", game.title), h("small", seatRange(game)), h("p.dim", game.summary)),
      game.how_to_play &&
        iconButton("help", `How to play ${game.title}`, rules, { class: "rules" }),
      h(
        ".buttons",
        button("Play", () => client.request({ type: "quick", game: name }), { class: "primary" }),
        most > 1 && game.levels.length > 0 && button("With bots", againstBots),
        button("New room", () => this.#app.dialogs.open(newRoom(this.#app, game))),
      ),
    );
  }

  #organise() {
    const { client, dialogs } = this.#app;
    const disabled = !client.welcome.games.some(canCompete);
    return button("New tournament", () => dialogs.open(newTournament(this.#app)), { disabled });
  }

  #tournaments() {
    const { client, links } = this.#app;
    const row = (tournament) => {
      const { code, game, phase, organiser, entrants } = tournament;
      const stage = { waiting: "Open", playing: "Playing", over: "Over" }[phase];
      return h(
        "li",
        { key: code, "data-room": code },
        h("img", { src: pictureOf(game), alt: "" }),
        h(
          ".about",
          h("b", eventName(tournament, client), " · ", named(organiser)),
          h("small", h("code", code), ` ${stage} · ${counted(entrants, "entrant")}`),
        ),
        button("Watch", () => client.request({ type: "watch", room: code })),
        phase === "waiting" && button("Enter", () => links.join(code), { class: "primary" }),
      );
    };
    const rows = client.rooms?.tournaments?.map(row) ?? [];
    return rows.length > 0 && h("ul.rooms", rows);
  }

  #here() {
    const { client } = this.#app;
    const { people = [], total = 0 } = this.#people ?? {};
    const chip = ({ member, name, game }) =>
      h("li", { key: member }, named(name), game && h("small", ` ${client.game(game).title}`));
    const more = total > people.length && h("li.dim", `and ${total - people.length} more`);
    return h("ul.chips", people.map(chip), more);
  }

  #codeForm() {
    const onsubmit = submitted(({ code }) => this.#app.links.join(codeIn(code)));
    const props = {
      name: "code",
      placeholder: "Room or tournament code",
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

  #row({ room, game, phase, host, players, max_seats: most, spectators, open: dropIn }) {
    const open = dropIn || (["waiting", "over"].includes(phase) && players < most);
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
