// Runs before the page's own scripts, for feel_browser.py. It stands in for the page's clock and
// socket, so that the page lives in simulated time.

let [now, lastTimer, socket, drawn] = [0, 0, null, null];
const [timers, painters, sent, news] = [new Map(), [], [], []];

function timer(ring, ms, every) {
  timers.set(++lastTimer, { ring, due: now + (ms ?? 0), every });
  return lastTimer;
}

performance.now = () => now;
Object.assign(window, {
  setTimeout: (ring, ms) => timer(ring, ms, null),
  setInterval: (ring, ms) => timer(ring, ms, ms),
  clearTimeout: (id) => timers.delete(id),
  clearInterval: (id) => timers.delete(id),
  requestAnimationFrame: (paint) => painters.push(paint),
  WebSocket: class {
    static OPEN = 1;
    readyState = 1;
    constructor() {
      socket = this;
    }
    send = (text) => sent.push(text);
    close() {}
  },
});

window.feel = {
  async start(name) {
    const { client } = (await import("/main.js")).app;
    // Loading takes real time, which would be many simulated frames.
    await (await import("/play/catalog.js")).importScene("pong");
    const { prototype } = (await import("/play/prediction.js")).Prediction;
    const { frame } = prototype;
    prototype.frame = function (at) {
      drawn = [client.match.seat, frame.call(this, at), ...this.expected(at)];
      return drawn[1];
    };
    client.subscribe(({ type, step, view }) => {
      if (type === "state") news.push([step, view]);
      if (type === "over") news.push(null);
    });
    this.client = client;
    client.identity.name = name;
    client.start();
    socket.onopen();
  },

  request(message) {
    this.client.request(message);
  },

  /** Hold this key, or none, in place of the last. */
  hold(code) {
    if (code) dispatchEvent(new KeyboardEvent("keydown", { code, key: code }));
    if (this.held) dispatchEvent(new KeyboardEvent("keyup", { code: this.held, key: this.held }));
    this.held = code;
  },

  point(share) {
    const { left, width } = document.querySelector(".stage canvas").getBoundingClientRect();
    const at = { pointerType: "mouse", clientX: left + share * width };
    dispatchEvent(new PointerEvent("pointermove", at));
  },

  frame() {
    for (const [id, each] of [...timers]) {
      if (each.due > now) continue;
      if (each.every === null) timers.delete(id);
      else each.due += each.every;
      each.ring();
    }
    for (const paint of painters.splice(0)) paint(now);
  },

  /** The messages that have come, each at its own time, and then one of the methods above. */
  async run(text) {
    const [at, arrivals, method, value] = JSON.parse(text);
    for (const [when, data] of arrivals) {
      now = when;
      socket.onmessage({ data: Array.isArray(data) ? Uint8Array.from(data).buffer : data });
      await null;
    }
    [now, drawn] = [at, null];
    this[method](value);
    const room = this.client.room?.room ?? null;
    return JSON.stringify([sent.splice(0), news.splice(0), drawn, this.client.settled, room]);
  },
};
