// Keeps a WebSocket open to the daemon, or to any node of its cluster, and measures the round trip.

import { ROUND_TRIPS_KEPT } from "../play/timeline.js";
import { reload } from "./reload.js";
import { Updates } from "./updates.js";

// Well inside the time for which a match waits for a dropped player.
const RETRY_MS = [250, 500, 1000, 2000];
const PING_MS = 1000;
// Counted in pings and not in seconds, so a tab that slept does not blame the daemon.
const SILENT_PINGS = 6;
// In a match on a cluster, where another node takes over within seconds.
const HASTY_PINGS = 3;
const KNOCK_MS = 1000;
// What a proxy says when the daemon behind it is gone.
const GATEWAY_ERRORS = [502, 504];

/** The socket that belongs to a page's address. A socket's own address is left as it is. */
export function socketAddress(address) {
  const url = new URL(address);
  if (url.protocol.startsWith("ws")) return url.href;
  const socket = url.pathname.endsWith("/ws") ? url : new URL("ws", url);
  return socket.href.replace(/^http/, "ws");
}

/**
 * Is there anything to dial? Firefox holds a WebSocket back for longer after each one that fails,
 * up to a minute, and has no such rule for a fetch. An unhealthy or slow daemon is worth dialling.
 */
async function answers(address) {
  const url = new URL("healthz", address.replace(/^ws/, "http"));
  const signal = AbortSignal.timeout(KNOCK_MS);
  try {
    const { status } = await fetch(url, { method: "HEAD", mode: "no-cors", signal });
    return !GATEWAY_ERRORS.includes(status);
  } catch {
    return signal.aborted;
  }
}

export class Dialer {
  /** The last few, in seconds. */
  roundTrips = [];
  #home = socketAddress(location.href);
  #address = this.#home;
  #nodes = [];
  #socket = null;
  #retry = null;
  #failures = 0;
  #sent = 0;
  #silent = 0;
  #greeted = false;

  /** `match()` is the one that is under way, or null. */
  constructor({ opened, received, answered, lost, match }) {
    Object.assign(this, { opened, received, answered, lost, match });
    setInterval(() => this.#beat(), PING_MS);
    window.addEventListener("online", () => this.#wake());
    document.addEventListener("securitypolicyviolation", (event) => this.#blocked(event));
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
  }

  /** Hang up and dial another node. That does not count as losing the socket. */
  divert(address, delay) {
    this.stop();
    this.#address = address;
    this.#retry = setTimeout(() => this.dial(), delay);
  }

  dial() {
    this.stop();
    this.#silent = this.#sent = 0;
    try {
      this.#socket = new WebSocket(this.#address);
    } catch {
      return this.#drop();
    }
    this.#socket.onopen = () => this.opened();
    this.#socket.onclose = () => this.#drop();
    this.#socket.binaryType = "arraybuffer";
    const updates = new Updates((message) => this.send(message));
    this.#socket.onmessage = ({ data }) => {
      this.#silent = 0;
      const message = updates.read(data, this.match() ?? {});
      if (message) this.#receive(message);
    };
  }

  stop() {
    clearTimeout(this.#retry);
    if (this.#socket) {
      Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    }
    this.#socket = this.#retry = null;
    this.#greeted = false;
  }

  send(message) {
    this.#sent += 1;
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /**
   * Returns the message's number on this connection, which `answered` is given once all that the
   * daemon has to say to it has come. Answers come in order, so a ping marks that point.
   */
  ask(message) {
    this.send(message);
    const number = this.#sent;
    this.send({ type: "ping", id: 2 * number + 1 });
    return number;
  }

  #receive(message) {
    if (message.type === "pong") {
      // An odd id is from `ask`, and an even one is a time.
      if (message.id % 2) return this.answered((message.id - 1) / 2);
      const sample = (performance.now() - message.id / 2) / 1000;
      this.roundTrips = [...this.roundTrips, sample].slice(-ROUND_TRIPS_KEPT);
      return;
    }
    if (["welcome", "nodes"].includes(message.type)) {
      this.#nodes = (message.nodes ?? []).flatMap(({ url }) => (url ? [socketAddress(url)] : []));
    }
    if (message.stranded) return this.#glanceElsewhere();
    if (message.code === "unavailable" && !this.#greeted) {
      this.received(message);
      return this.#drop();
    }
    if (message.type === "welcome") {
      this.#failures = 0;
      this.#greeted = true;
      this.#ping();
    }
    this.received(message);
  }

  #drop() {
    const ring = [...new Set([...this.#nodes, this.#home])];
    this.#address = ring[(ring.indexOf(this.#address) + 1) % ring.length];
    this.stop();
    // The waits grow only once every node has been tried.
    const rounds = Math.floor(this.#failures++ / ring.length);
    const delay = RETRY_MS[Math.min(rounds, RETRY_MS.length - 1)];
    this.#redial(delay * (0.75 + Math.random() / 2));
    this.lost();
  }

  #redial(delay) {
    clearTimeout(this.#retry);
    const retry = setTimeout(async () => {
      const there = await answers(this.#address);
      if (this.#retry !== retry) return;
      if (there) this.dial();
      else this.#drop();
    }, delay);
    this.#retry = retry;
  }

  /** Few nodes are tried, since this one may be right after all. */
  #glanceElsewhere() {
    const another = this.#nodes.find((node) => node !== this.#address);
    if (!another) return;
    this.#nodes = [this.#address, another];
    this.#drop();
  }

  /** The page may reach only the nodes that there were when it was loaded, so load it again. */
  #blocked({ effectiveDirective }) {
    if (effectiveDirective === "connect-src") reload();
  }

  #beat() {
    if (!this.#socket) return;
    const hasty = this.#greeted && this.#nodes.length > 1 && this.match() !== null;
    if (++this.#silent > (hasty ? HASTY_PINGS : SILENT_PINGS)) this.#drop();
    else this.#ping();
  }

  #ping() {
    if (this.#greeted) this.send({ type: "ping", id: 2 * Math.round(performance.now()) });
  }

  /** After a sleep, a socket that still looks open is often dead: give it little time to answer. */
  #wake() {
    if (this.#retry !== null) return this.#redial(0);
    if (this.#greeted) this.#silent = Math.max(this.#silent, SILENT_PINGS - 2);
    this.#ping();
  }
}
