// Runs a game's scene for one match: loads it, feeds it, and replaces it if it throws.

import * as plain from "../plain/scene.js";
import { toast } from "../toasts.js";
import { importScene, loadsSlowly, styleOf } from "./catalog.js";
import { Prediction } from "./prediction.js";
import { makeStage } from "./stage.js";
import { slowRoundTrip } from "./timeline.js";

const LONGEST_FRAME_SECONDS = 0.1;
const PATIENCE_MS = 300;
const SCENE_FILES = new URL("scenes/", location.href).href;

const clock = () => performance.now() / 1000;

export class Show {
  element = Object.assign(document.createElement("div"), { className: "show" });
  #client;
  #changed;
  #module = null;
  #scene = null;
  #style = null;
  #ended = false;
  #mounted = new AbortController();
  #prediction = null;
  #epoch = 0;
  #wish;

  constructor(client, changed) {
    this.#client = client;
    this.#changed = changed;
    this.match = client.match;
    // A result may come without its last position.
    if (this.match.view === null && this.match.over) this.#scene = {};
    else this.#load(this.match.game.name);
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
    // A Python scene follows the match itself, with its own prediction.
    if (this.#scene.heard) return this.#scene.heard(message);
    const { match } = this;
    if (!this.#moving || match.epoch !== this.#epoch) this.#prediction = null;
    this.#epoch = match.epoch;
    if (message.type === "state" && this.#moving) {
      this.#prediction ??= this.#newPrediction();
      const roundTrip = slowRoundTrip(this.#client.roundTrips);
      this.#guarded(() => this.#prediction.heard(match.step, match.view, clock(), roundTrip));
    }
    if (["state", "answered", "over", "room"].includes(message.type)) this.#update();
  }

  end() {
    this.#ended = true;
    this.#mounted.abort();
    this.#style?.remove();
  }

  async #load(game) {
    const meanwhile = () => loadsSlowly(game) && !this.#ended && this.#mount(plain);
    const timer = setTimeout(meanwhile, PATIENCE_MS);
    try {
      const [module] = await Promise.all([importScene(game), this.#link(styleOf(game))]);
      if (!this.#ended) this.#mount(module ?? plain);
    } catch (error) {
      this.#module = null;
      if (!this.#ended) this.#failed(error);
    } finally {
      clearTimeout(timer);
    }
  }

  async #link(href) {
    if (!href) return;
    await new Promise((onload, reject) => {
      const onerror = () => reject(new Error(`${href} did not load`));
      const props = { rel: "stylesheet", href, onload, onerror };
      this.#style = document.head.appendChild(Object.assign(document.createElement("link"), props));
    });
  }

  async #mount(module) {
    this.#mounted.abort();
    this.#mounted = new AbortController();
    const { signal } = this.#mounted;
    const element = Object.assign(document.createElement("div"), { className: "stage" });
    this.element.replaceChildren(element);
    this.#module = module;
    this.#prediction = this.#scene = null;
    this.#wish = undefined;
    const show = {
      element,
      signal,
      steer: (wish) => {
        this.#wish = wish;
        this.#prediction?.steer(wish, clock());
      },
      seen: () => this.#prediction?.seen(clock()),
      changed: () => {
        if (signal.aborted) return;
        this.#update();
        this.#changed();
      },
    };
    if (module !== plain) this.#watchHandlers(signal);
    try {
      const { match } = this;
      const failed = (error) => this.#failed(error);
      const inside = { match, client: this.#client, changed: show.changed, failed };
      const scene = await module.default(makeStage(match, show), inside);
      if (signal.aborted) return;
      this.#scene = scene ?? {};
      show.changed();
      this.#animate(signal, clock());
    } catch (error) {
      if (!signal.aborted) this.#failed(error);
    }
  }

  /** The browser calls a scene's handlers and timers, so what they throw is known by its stack. */
  #watchHandlers(signal) {
    const uncaught = (event) => {
      const error = event.error ?? event.reason;
      if (`${event.filename} ${error?.stack}`.includes(SCENE_FILES)) this.#giveWay(error);
    };
    for (const type of ["error", "unhandledrejection"])
      addEventListener(type, uncaught, { signal });
  }

  #newPrediction() {
    const { predict, glide } = this.#module;
    const { game, seat } = this.match;
    const send = (action, step) => this.match.input(action, step);
    const prediction = new Prediction({ game, seat, predict, glide, send });
    prediction.steer(this.#wish, clock());
    return prediction;
  }

  #update() {
    this.#guarded(() => this.#scene?.update?.(this.match.view));
  }

  #animate(signal, before) {
    requestAnimationFrame(() => {
      if (signal.aborted) return;
      const now = clock();
      // The room's other screens take the scene's place, and must not get its style.
      if (this.#style?.sheet) this.#style.sheet.disabled = !this.element.isConnected;
      this.#guarded(() => {
        const view = this.#prediction?.frame(now) ?? this.match.view;
        this.#scene.draw?.(view, Math.min(now - before, LONGEST_FRAME_SECONDS));
      });
      this.#animate(signal, now);
    });
  }

  #guarded(work) {
    try {
      work();
    } catch (error) {
      this.#failed(error);
    }
  }

  #failed(error) {
    this.#giveWay(error);
    reportError(error);
  }

  #giveWay(error) {
    if (this.#module === plain) return;
    toast(`This game's scene failed, so here is the plain view. ${error}`, "trouble");
    this.#style?.remove();
    this.#mount(plain);
  }
}
