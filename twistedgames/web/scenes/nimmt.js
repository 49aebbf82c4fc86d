import { Teller } from "./nimmt-teller.js";

const ROW_LIMIT = 5;
const FLIGHT = { duration: 380, easing: "cubic-bezier(.2, .8, .2, 1)" };
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const headsOn = (card) =>
  card === 55 ? 7 : card % 11 === 0 ? 5 : card % 10 === 0 ? 3 : card % 5 === 0 ? 2 : 1;
const cost = (cards) => cards.reduce((sum, card) => sum + headsOn(card), 0);
const plural = (heads) => `${heads} ${heads === 1 ? "head" : "heads"}`;

/** The row that a card would join, or -1. */
function rowFor(card, rows) {
  const ends = rows.map((row) => row.at(-1));
  return ends.indexOf(Math.max(...ends.filter((end) => end < card)));
}

function ending({ deal }, { max_heads: heads, max_deals: deals }) {
  if (deal === deals) return "ends after this deal";
  return `ends at ${plural(heads)}${deals ? ` or after deal ${deals}` : ""}`;
}

export default function nimmt(stage) {
  const { h, element } = stage;
  const teller = new Teller(stage, draw);
  const name = (seat) =>
    h("bdi", { style: { color: stage.colour(seat) }, title: stage.names[seat] }, stage.names[seat]);
  const choosing = (what) => stage.asked && !teller.busy && view.choosing === what;
  let view = null;
  /** The card under the mouse, or under a first tap. */
  let pointed = null;
  /** The card that Enter, a click or a second tap would play. */
  let lifted = null;
  let tapped = false;

  element.onpointerdown = (event) => {
    tapped = event.pointerType === "touch";
  };
  element.onclick = () => teller.hurry();
  for (const type of ["focusin", "focusout"])
    element.addEventListener(type, () => queueMicrotask(draw));
  stage.onKey(({ key }) => {
    tapped = false;
    if (key === " " && teller.busy) teller.hurry();
    if (!(key in STEPS)) return false;
    const open = [...element.querySelectorAll("button:enabled")];
    const at = open.indexOf(element.querySelector(":focus") ?? element.querySelector(".lifted"));
    open.at(at < 0 ? Math.min(STEPS[key], 0) : (at + STEPS[key]) % open.length)?.focus();
    return true;
  });

  function point(card) {
    if (card === pointed) return;
    pointed = card;
    draw();
  }

  function play(card) {
    // A finger cannot hover, so its first tap only shows where the card would go.
    if (tapped && lifted !== card) return point(card);
    pointed = null;
    stage.tone(620, 50);
    stage.act({ card });
  }

  const face = (card, tag = "span", props = {}) =>
    h(
      `${tag}.card`,
      {
        key: card,
        "data-card": card,
        "data-heads": headsOn(card),
        "aria-label": `${card}, ${plural(headsOn(card))}`,
        ...props,
      },
      h("b", card),
      h(
        "span.bulls",
        Array.from({ length: headsOn(card) }, () => h("i.bull")),
      ),
    );

  function seat({ heads, revealed, play: now }, index) {
    const sealed =
      !teller.busy &&
      view.choosing === "card" &&
      stage.waiting.length > 0 &&
      !stage.waiting.includes(index);
    const mine = !teller.busy && index === stage.seat && stage.answer?.card;
    const card = revealed[index] || mine;
    return h(
      "li",
      {
        "data-seat": index,
        style: { "--seat": stage.colour(index) },
        class: [index === stage.seat && "you", now?.seat === index && "now"],
      },
      h(
        "span.place",
        card
          ? face(card)
          : sealed && h("span.card.back", { "aria-label": "has chosen" }, h("i.bull")),
      ),
      h(
        "span.who",
        name(index),
        h(
          "span.heads",
          { "aria-label": plural(heads[index]) },
          h("i.bull"),
          heads[index],
          stage.helped[index] && h("small.helped", "+bot"),
        ),
      ),
    );
  }

  function row({ rows, play: now, taking }, index) {
    const cards = rows[index];
    const aimed = choosing("card") && lifted !== null && rowFor(lifted, rows) === index;
    const places = Array.from({ length: ROW_LIMIT + 1 }, (_, at) =>
      h(
        "span.place",
        { class: aimed && at === cards.length && "aimed" },
        cards[at] && face(cards[at]),
        at === ROW_LIMIT && h("span.heads", h("i.bull"), cost(cards)),
      ),
    );
    const label = `Row ${index + 1}: ${cards.join(", ")}; ${plural(cost(cards))}`;
    const props = {
      disabled: !choosing("row"),
      class: taking && now.row === index && "taken",
      "aria-label": label,
    };
    return h("button.row", { ...props, onclick: alone(() => stage.act({ row: index })) }, places);
  }

  function hand({ deal }) {
    const cards = deal === view.deal ? view.hand.filter((card) => card !== stage.answer?.card) : [];
    return cards.map((card) =>
      face(card, "button", {
        disabled: !choosing("card"),
        class: card === lifted && "lifted",
        onclick: alone(() => play(card)),
        onpointermove: ({ pointerType }) => pointerType === "touch" || point(card),
        onpointerleave: ({ pointerType }) => pointerType === "touch" || point(null),
      }),
    );
  }

  function words({ rows, play: now, dealing }) {
    if (dealing) return `Deal ${dealing}: new cards for everyone`;
    if (now?.took.length)
      return [name(now.seat), ` takes row ${now.row + 1}: ${plural(now.heads)}`];
    if (now) return [name(now.seat), ` plays ${now.card}`];
    if (teller.busy) return "The cards are revealed";
    if (choosing("row")) return "Your card is below every row: choose one to take";
    if (view.chooser !== null) return [name(view.chooser), " must take a row"];
    if (!choosing("card")) return stage.waiting.length > 0 && "Cards are being chosen";
    if (!view.hand.includes(lifted)) return "Choose a card";
    const target = rows[rowFor(lifted, rows)];
    const risk = !target
      ? "is below every row"
      : target.length === ROW_LIMIT
        ? `would take ${plural(cost(target))}`
        : `follows ${target.at(-1)}`;
    return `${lifted} ${risk}${tapped ? ": tap again to play" : ""}`;
  }

  function draw() {
    const { table } = teller;
    const focused = !tapped && element.querySelector(".hand :focus");
    lifted = focused ? Number(focused.dataset.card) : pointed;
    const progress = `Deal ${table.deal} · turn ${table.turn} of 10 · ${ending(table, stage.options)}`;
    flying(element, table.play, () =>
      stage.render(
        h(
          ".nimmt",
          { class: table.heads.length > 5 && "crowded" },
          h(
            "ul.players",
            table.heads.map((_, index) => seat(table, index)),
          ),
          h(
            ".rows",
            table.rows.map((_, index) => row(table, index)),
          ),
          h(".words", h("p", { role: "status" }, words(table)), h("small", progress)),
          stage.seat !== null && h(".hand", hand(table)),
        ),
      ),
    );
  }

  return {
    get busy() {
      return teller.busy;
    },
    update(latest) {
      view = latest;
      teller.tell(view);
    },
  };
}

/** A click that makes a move must not also hurry the telling of it. */
const alone = (handle) => (event) => {
  event.stopPropagation();
  handle();
};

/** Redraw, then fly each card that has changed place from where it was, and taken cards to their taker. */
function flying(element, play, redraw) {
  const cards = () => [...element.querySelectorAll("[data-card]")];
  const before = new Map(
    cards().map((card) => [card.dataset.card, { card, box: card.getBoundingClientRect() }]),
  );
  redraw();
  if (calm.matches) return;
  const shift = (from, to) => ({
    transform: `translate(${from.x - to.x}px, ${from.y - to.y}px) scale(${from.width / to.width})`,
  });
  for (const card of cards()) {
    const was = before.get(card.dataset.card);
    if (was?.card === card) continue;
    const start = was ? shift(was.box, card.getBoundingClientRect()) : { transform: "scaleX(0)" };
    card.animate(
      [
        { ...start, zIndex: 2 },
        { transform: "none", zIndex: 2 },
      ],
      FLIGHT,
    );
  }
  for (const number of play?.took ?? []) {
    const { card, box } = before.get(String(number)) ?? {};
    if (!card || card.isConnected) continue;
    const ghost = element.firstChild.appendChild(card.cloneNode(true));
    ghost.removeAttribute("data-card");
    ghost.classList.add("ghost");
    const [here, taker] = [ghost, element.querySelector(`[data-seat="${play.seat}"] .place`)].map(
      (each) => each.getBoundingClientRect(),
    );
    ghost.animate([shift(box, here), { ...shift(taker, here), opacity: 0 }], {
      ...FLIGHT,
      duration: 600,
    }).onfinish = () => ghost.remove();
  }
}
