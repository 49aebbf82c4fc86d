// The author's page: the controls, a frame for each seat, and the hidden state.

import { h, render } from "../dom.js";

const RETRY_MS = 500;

let socket;
let report = null;
let lost = false;
/** Where the slider is being held. */
let sought = null;

const send = (what, fields) =>
  socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify({ do: what, ...fields }));

function connect() {
  socket = new WebSocket(new URL("controls", location.href).href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }) => {
    [report, lost] = [JSON.parse(data), false];
    draw();
  };
  socket.onclose = () => {
    lost = true;
    draw();
    setTimeout(connect, RETRY_MS);
  };
}

function draw() {
  if (!report) return;
  document.title = `${report.fault ? "⚠ " : ""}${report.title} · twistedgames dev`;
  const byName = report.seats.toSorted((a, b) => a.name.localeCompare(b.name));
  const main = h("main", h(".seats", byName.map(seat)), hidden(report));
  render(document.body, controls(report), h(".news", news(report)), main);
}

function controls({ title, paused, step, last_step, lag, loss }) {
  const button = (label, what, disabled = false) =>
    h("button", { onclick: () => send(what), disabled }, label);
  const slider = h("input", {
    type: "range",
    "aria-label": "Step",
    max: last_step,
    value: String(sought ?? step),
    onpointerdown: () => send("pause"),
    oninput: ({ target }) => {
      sought = Number(target.value);
      draw();
    },
    onchange: ({ target }) => {
      sought = null;
      send("go", { step: Number(target.value) });
    },
  });
  return h(
    "header",
    h("h1", title),
    button("Back", "back", step === 0),
    paused ? button("Play", "play") : button("Pause", "pause"),
    button("Step", "step"),
    slider,
    h("output", `Step ${sought ?? step} of ${last_step}`),
    (lag > 0 || loss > 0) && h("small", `${lag} ms lag, ${loss}% loss`),
    button("New match", "restart"),
  );
}

function news({ fault, misfit, advice, step, over }) {
  return [
    lost && h("p.note", "twistedgames dev has stopped. This page goes on when it is back."),
    fault &&
      h(
        ".fault",
        { role: "alert" },
        h("strong", [fault.where, fault.what].filter(Boolean).join(": ")),
        fault.traceback && h("pre", fault.traceback),
        h("small", "Save the file to carry on."),
      ),
    misfit && h("p.note", `The inputs fit as far as step ${step}. ${misfit}`),
    over && h("p.note", "The match is over. Go back in it, or press New match."),
    advice.map((sentence) => h("p.note", sentence)),
  ];
}

function seat({ seat, name, level, here, view }) {
  const people = report.seats.filter((each) => !each.level).length;
  const address = `seat.html?${new URLSearchParams({ name })}`;
  const player = h(
    "select",
    {
      "aria-label": `Who plays seat ${seat}`,
      value: level ?? "",
      disabled: !level && people === 1,
      onchange: ({ target }) => send("seat", { name, level: target.value || null }),
    },
    h("option", { value: "" }, "A person"),
    report.levels.map((each) => h("option", { value: each }, `The ${each} bot`)),
  );
  // A frame that moves in the document loads again, so a rematch only changes their `order`.
  return h(
    "section.seat",
    { key: name, class: here && "framed", style: { order: seat } },
    h("h2", `Seat ${seat}`, h("small", name), player),
    here && h("iframe", { src: address, title: name }),
    fields(view),
  );
}

function fields(text) {
  const row = (line) => {
    const colon = line.indexOf(":") + 1;
    return h("p", h("b", line.slice(0, colon)), line.slice(colon));
  };
  return h(".fields", text.split("\n").map(row));
}

function hidden({ pending, state, inputs, spectator }) {
  const part = (title, text) => text && [h("h2", title), fields(text)];
  return h(
    "aside",
    h("p", pending),
    part("The whole state", state),
    part("Held or sealed", inputs),
    part("A spectator's view", spectator),
  );
}

window.addEventListener("message", ({ origin, data: { what, traceback } }) => {
  if (origin === location.origin && what) send(what, { traceback });
});
connect();
