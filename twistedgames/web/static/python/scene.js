// A Python scene on the page. It passes messages and input to a `Seat` in the interpreter, paints
// the frames that come back, and shows what the pygame client has around its stage.

import { h, submitted } from "../dom.js";
import { named } from "../parts.js";
import { recorded, tone } from "../sound.js";
import { HeldKeys, followKeys, followPointer } from "./input.js";
import { answerIn } from "./interpreter.js";
import { Painter, css } from "./painter.js";
import { touchControls } from "./touch.js";

const MAX_PIXEL_RATIO = 2;
// A picture that has stood still for this many frames is drawn less often, to spare the battery.
const STILL_FRAMES = 30;
const STILL_PACE = 6;

let seats = 0;

export class PythonScene {
  busy = false;
  #stage;
  #show;
  #game;
  #seat = ++seats;
  #canvas = document.createElement("canvas");
  #painter;
  #held = new HeldKeys((...call) => this.#tell(...call));
  #epoch = null;
  /** What does not change: the help and the controls. */
  #fixed = null;
  #around = "";
  #frame = "";
  #drawing = false;
  #stillFor = 0;
  #statesOut = 0;
  #behind = false;

  constructor(stage, show, game) {
    [this.#stage, this.#show, this.#game] = [stage, show, game];
    const { match, client } = show;
    const { interpreter, keys, media } = game;
    const tell = (...call) => this.#tell(...call);
    this.#painter = new Painter(media.pictures);
    stage.element.classList.add("python");
    stage.render(h(".picture", this.#canvas));
    const room = JSON.stringify({ ...client.room, seat: match.seat });
    const link = `${client.welcome.web ?? new URL(".", location.href)}#${client.room.room}`;
    this.#call(null, "sit", [this.#seat, room, link]);
    this.#hearState();
    if (match.over) this.heard(match.over);
    this.#call(this.#seat, "begin", [], ({ help, controls, most }) => {
      const touch = controls.length > 0 && touchControls(controls, this.#held);
      this.#fixed = { help, most, touch };
    });
    followKeys(stage, keys, this.#held, tell);
    followPointer(stage, this.#canvas, tell);
    stage.signal.addEventListener("abort", () => {
      interpreter.call(null, "leave", [this.#seat]).catch(() => {});
    });
  }

  heard(message) {
    if (message.type === "state") this.#hearState();
    else if (["answered", "over", "room"].includes(message.type)) this.#hear(message);
  }

  async draw() {
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const resting = ++this.#stillFor > STILL_FRAMES && this.#stillFor % STILL_PACE !== 0;
    if (this.#drawing || resting || !this.#fixed || !this.#canvas.isConnected) return;
    const width = 4 * Math.max(1, Math.round((this.#canvas.clientWidth * ratio) / 4));
    this.#drawing = true;
    await this.#call(this.#seat, "frame", [width], ({ items, around }, text) => {
      if (text !== this.#frame) [this.#frame, this.#stillFor] = [text, 0];
      if (this.#canvas.width !== width) {
        Object.assign(this.#canvas, { width, height: width * 0.75 });
      }
      this.#painter.paint(this.#canvas.getContext("2d", { alpha: false }), items);
      this.#showAround(around);
    });
    this.#drawing = false;
  }

  /** A phone that cannot keep up with real time skips to the newest state. */
  async #hearState() {
    const { match } = this.#show;
    this.#behind = match.realtime && this.#statesOut > 0;
    if (this.#behind) return;
    if (match.epoch !== this.#epoch) this.#tell("connected", match.seq);
    this.#epoch = match.epoch;
    this.#statesOut += 1;
    await this.#hear({ ...match.state, deadline: match.secondsLeft });
    this.#statesOut -= 1;
    if (this.#behind) this.#hearState();
  }

  #hear(message) {
    return this.#tell("heard", JSON.stringify(message), this.#show.client.roundTrips);
  }

  #tell(method, ...values) {
    this.#stillFor = 0;
    return this.#call(this.#seat, method, values);
  }

  async #call(seat, method, values, use) {
    const { signal } = this.#stage;
    if (signal.aborted) return;
    try {
      const text = await this.#game.interpreter.call(seat, method, values);
      if (signal.aborted) return;
      const { value, outbox } = answerIn(text);
      for (const [kind, what] of outbox) this.#carryOut(kind, what);
      use?.(value, text);
    } catch (error) {
      if (!signal.aborted) this.#show.failed(error);
    }
  }

  /** A game's Python may play its own seat and make sounds, and nothing else. */
  #carryOut(kind, what) {
    if (kind === "send") this.#send(what);
    else if (kind === "sound") recorded(this.#game.media.sounds.get(what[0]), what[1]);
    else tone(what[0], what[1], { to: what[2] ?? what[0], volume: Math.min(1, what[3]) });
  }

  /** What was meant for an ask that has closed meanwhile is dropped. */
  #send({ type, ask = null, action, seq, step, command, seen }) {
    const { match, changed } = this.#show;
    if (type === "input") {
      match.seq = seq - 1;
      match.input(action, step ?? null);
    } else if (type === "act" && ask === match.state.ask) {
      match.act(action).then(changed);
      changed();
    } else if (type === "command" && (ask === null || ask === match.step + 1)) {
      match.command(command, { thisAsk: ask !== null, seen });
    }
  }

  #showAround(around) {
    const [before, text] = [this.#around, JSON.stringify(around)];
    if (text === before) return;
    this.#around = text;
    const { players, prompt, busy } = around;
    const { help, most, touch } = this.#fixed;
    const seated = this.#stage.seat !== null;
    this.#stage.render(
      h(
        "ul.players",
        players.map((player) => this.#player(...player)),
      ),
      h(".picture", this.#canvas),
      prompt !== null && this.#textField(prompt, most),
      seated && help && h("p.help", help),
      seated && touch,
    );
    this.busy = busy;
    this.#show.changed();
  }

  #player(seat, name, colour, tally) {
    const props = { key: seat, class: seat === this.#stage.seat && "you" };
    return h("li", { ...props, style: { color: css(colour) } }, named(name), h("b", tally));
  }

  #textField(prompt, maxlength) {
    const onsubmit = submitted(({ text }, form) => {
      if (text.trim()) this.#tell("text_entered", text.trim());
      form.reset();
    });
    const hints = { placeholder: prompt, "aria-label": prompt, enterkeyhint: "send" };
    const props = { name: "text", maxlength, autocomplete: "off", autofocus: true };
    return h("form", { onsubmit }, h("input", { ...hints, ...props }));
  }
}
