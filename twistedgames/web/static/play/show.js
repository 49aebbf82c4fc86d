// Runs a game's scene for one match: loads it, feeds it, and replaces it if it throws.

import { toast } from "../toasts.js";
import { loadScene } from "./catalog.js";
import * as plain from "./plain.js";
import { makeStage } from "./stage.js";
import { Timeline } from "./timeline.js";

const LONGEST_FRAME_SECONDS = 0.1;

export class Show {
  element = Object.assign(document.createElement("div"), { className: "show" });
  #client;
  #changed;
  #module = null;
  #scene = null;
  #mounted = new AbortController();
  #timeline = null;
  #epoch = 0;
  #wish;
  #ended = false;

  constructor(client, changed) {
    this.#client = client;
    this.#changed = changed;
    this.match = client.match;
    // A result may come without its last position.
    if (this.match.view === null && this.match.over) this.#scene = {};
    else loadScene(this.match.game.name).then((module) => this.#ended || this.#mount(module));
  }

  /** The scene is still showing what happened, so the results should wait. */
  get busy() {
    return this.#scene === null || Boolean(this.#scene.busy);
  }

  get #moving() {
    const { status, room } = this.#client;
    return (
      this.match.realtime && !this.match.over && status === "online" && room?.phase === "playing"
    );
  }

  heard(message) {
    if (!this.#scene) return;
    const { match } = this;
    if (!this.#moving || match.epoch !== this.#epoch) this.#timeline = null;
    this.#epoch = match.epoch;
    if (message.type === "state" && this.#moving) {
      this.#timeline ??= this.#newTimeline();
      this.#guarded(() => this.#timeline.heard(match.step, match.view, performance.now()));
    }
    if (["state", "answered", "over", "room"].includes(message.type)) this.#update();
  }

  end() {
    this.#ended = true;
    this.#mounted.abort();
  }

  #mount(module) {
    this.#mounted.abort();
    this.#mounted = new AbortController();
    const { signal } = this.#mounted;
    const element = Object.assign(document.createElement("div"), { className: "stage" });
    this.element.replaceChildren(element);
    this.#module = module;
    this.#timeline = this.#scene = null;
    const steer = (wish) => {
      this.#wish = wish;
      this.#timeline?.steer(wish);
    };
    const changed = () => {
      this.#update();
      this.#changed();
    };
    this.#guarded(() => {
      this.#scene = module.default(makeStage(this.match, { element, signal, steer, changed }));
      changed();
      this.#animate(signal, performance.now());
    });
  }

  #newTimeline() {
    const { predict, glide } = this.#module;
    const { match } = this;
    const send = (action, step) => match.input(action, step);
    const timeline = new Timeline({ predict, glide, seat: match.seat, send });
    if (match.seat !== null) timeline.steer(this.#wish);
    return timeline;
  }

  #update() {
    this.#guarded(() => this.#scene.update?.(this.match.view));
  }

  #animate(signal, before) {
    requestAnimationFrame(() => {
      if (signal.aborted) return;
      const now = performance.now();
      this.#guarded(() => {
        const view = this.#timeline?.frame(now, this.#client.roundTrip) ?? this.match.view;
        this.#scene.draw?.(view, Math.min((now - before) / 1000, LONGEST_FRAME_SECONDS));
      });
      this.#animate(signal, now);
    });
  }

  #guarded(work) {
    try {
      work();
    } catch (error) {
      reportError(error);
      if (this.#module === plain) return;
      toast(`This game's scene failed, so here is the plain view. ${error}`, "trouble");
      this.#mount(plain);
    }
  }
}
