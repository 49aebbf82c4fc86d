// Keeps a WebSocket to the daemon open, and measures the round trip.

// Well inside the time for which a match waits for a dropped player.
const RETRY_MS = [250, 500, 1000, 2000];
const PING_MS = 1000;
// Counted in pings and not in seconds, so a tab that slept does not blame the daemon.
const SILENT_PINGS = 6;
const ROUND_TRIPS_KEPT = 7;

/** The socket that belongs to a page's address. A socket's own address is left as it is. */
export function socketAddress(address) {
  const url = new URL(address);
  if (url.protocol.startsWith("ws")) return url.href;
  const socket = url.pathname.endsWith("/ws") ? url : new URL("ws", url);
  return socket.href.replace(/^http/, "ws");
}

export class Dialer {
  #home = socketAddress(location.href);
  #address = this.#home;
  #socket = null;
  #retry = null;
  #failures = 0;
  #silent = 0;
  #greeted = false;
  #roundTrips = [];

  constructor({ opened, received, lost }) {
    Object.assign(this, { opened, received, lost });
    setInterval(() => this.#beat(), PING_MS);
    window.addEventListener("online", () => this.#wake());
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
  }

  /** The median, in milliseconds. */
  get roundTrip() {
    const sorted = [...this.#roundTrips].sort((a, b) => a - b);
    return sorted[(sorted.length - 1) >> 1] ?? 0;
  }

  dial(address = this.#address) {
    this.stop();
    this.#address = address;
    this.#silent = 0;
    try {
      this.#socket = new WebSocket(address);
    } catch {
      return this.#drop();
    }
    this.#socket.onopen = () => this.opened();
    this.#socket.onclose = () => this.#drop();
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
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
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #receive(message) {
    this.#silent = 0;
    if (message.type === "pong") {
      const sample = performance.now() - message.id;
      this.#roundTrips = [...this.#roundTrips, sample].slice(-ROUND_TRIPS_KEPT);
      return;
    }
    if (message.type === "welcome") {
      this.#failures = 0;
      this.#greeted = true;
      this.#ping();
    }
    this.received(message);
  }

  #drop() {
    // A node that we were sent to may be gone for good; the page's own will know where to go.
    if (!this.#greeted) this.#address = this.#home;
    this.stop();
    const delay = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#retry = setTimeout(() => this.dial(), delay * (0.75 + Math.random() / 2));
    this.lost();
  }

  #beat() {
    if (!this.#socket) return;
    if (++this.#silent > SILENT_PINGS) this.#drop();
    else this.#ping();
  }

  #ping() {
    if (this.#greeted) this.send({ type: "ping", id: Math.round(performance.now()) });
  }

  /** After a sleep, a socket that still looks open is often dead: give it little time to answer. */
  #wake() {
    if (this.#retry !== null) return this.dial();
    if (this.#greeted) this.#silent = Math.max(this.#silent, SILENT_PINGS - 2);
    this.#ping();
  }
}
