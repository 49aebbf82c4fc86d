// The quiz. Whoever is not answering gets a screen for a projector, with how to join.

const LETTERS = "ABCDEFGH";
// By position, since some layouts have other signs on those keys.
const DIGIT_KEY = /^(?:Digit|Numpad)([1-8])$/;
const HURRY_SECONDS = 5;

const points = (number) => number.toLocaleString("en");
/** Text of more than `roomy` characters is set smaller, so that it covers the same area. */
const fit = (length, roomy) => ({ "--fit": Math.min(1, Math.sqrt(roomy / length)) });

export default function quiz(stage) {
  const { h } = stage;
  const clock = Object.assign(document.createElement("time"), { ariaHidden: "true" });
  const fuse = Object.assign(document.createElement("div"), { className: "fuse" });
  let latest = null;

  const picked = (view) => stage.answer?.choice ?? view.pick;
  const advance = () => stage.command("next", { thisAsk: true });

  stage.onKey(({ key, code, repeat }) => {
    const digit = code.match(DIGIT_KEY)?.[1];
    const choice = digit ? digit - 1 : [...LETTERS].indexOf(key.toUpperCase());
    if (!repeat && latest?.choices[choice]) stage.act({ choice });
    if (code !== "Space" || !latest?.may_advance) return false;
    if (!repeat) advance();
    return true;
  });

  function sound(view) {
    if (view.phase === "asking") stage.tone(590, 120, { to: 790 });
    if (view.phase !== "answer") return;
    if (view.presenting || view.pick === view.right) stage.tone(660, 260, { to: 990 });
    else stage.tone(260, 260, { to: 180 });
  }

  function heading(view) {
    const answered = view.playing - stage.waiting.length;
    const asking = view.phase === "asking";
    return h(
      ".heading",
      h("span", h("span.wide", "Question "), `${view.number} of ${view.total}`),
      asking && clock,
      asking && h("span", answered, h("span.wide", ` of ${view.playing}`), " answered"),
    );
  }

  function tile(view, text, choice) {
    const lit = view.right ?? picked(view);
    const right = choice === view.right;
    return h(
      "button.choice",
      {
        class: [lit !== null && lit !== choice && "faded", choice === picked(view) && "picked"],
        // Not `disabled`, which would lose the keyboard's place.
        "aria-disabled": !stage.asked,
        onclick: () => stage.act({ choice }),
      },
      h("b.letter", { "aria-label": right ? "Right:" : null }, right ? "✓" : LETTERS[choice]),
      h("span", { dir: "auto" }, text),
      h("b.votes", view.picked[choice]),
    );
  }

  function question(view) {
    const longest = Math.max(...view.choices.map(({ length }) => length));
    return [
      h("h2.question", { dir: "auto", style: fit(view.question.length, 80) }, view.question),
      view.choices.length > 0 &&
        h(
          ".choices",
          { style: fit(longest * view.choices.length, 100) },
          view.choices.map((text, choice) => tile(view, text, choice)),
        ),
    ];
  }

  const leader = ({ seat, rank, score, gained }) =>
    h(
      "li",
      { key: seat, class: [seat === stage.seat && "you", rank === 1 && score > 0 && "won"] },
      h("span.rank", rank),
      h("bdi", stage.names[seat]),
      gained > 0 && h("small", `+${points(gained)}`),
      h("span.score", points(score)),
    );

  function standings({ top, own }) {
    const below = own && !top.some(({ seat }) => seat === own.seat);
    const rows = below ? [...top.slice(0, -1), own] : top;
    return h("ul.leaders", { "aria-label": "Standings" }, rows.map(leader));
  }

  const medallist = ({ seat, rank, score }) =>
    h(
      "li",
      { key: seat, "data-rank": rank, style: { "--rank": rank } },
      h("bdi", stage.names[seat]),
      h(".step", h("b", rank), points(score)),
    );

  function body(view) {
    if (view.phase !== "standings") return question(view);
    if (view.number < view.total) return standings(view);
    return h("ol.podium", { "aria-label": "Winners" }, view.top.slice(0, 3).map(medallist));
  }

  function verdict(view) {
    const { rank, score, gained, streak } = view.own;
    if (view.phase === "answer" && gained > 0) {
      return h("span.good", `Right! +${points(gained)}`, streak > 1 && ` · ${streak} in a row`);
    }
    if (view.phase === "answer") {
      return h("span.trouble", view.pick === null ? "No answer" : "Not this time");
    }
    if (view.phase === "asking" && picked(view) !== null) return "Your answer is in";
    if (score === 0) return h("span.dim", "No points yet");
    return h("span.dim", `Place ${rank} of ${view.playing} · ${points(score)}`);
  }

  function invitation() {
    const { code, link, qr } = stage.invitation;
    const page = link.replace(/^http:\/\/|\/?#.*/g, "");
    return h("aside.join", qr, h("p", "Join at ", h("b", page)), h("p", "Room ", h("code", code)));
  }

  const footer = (view) =>
    h(
      ".footer",
      h("p", { role: "status" }, view.own && verdict(view)),
      view.may_advance &&
        h("button.next", { class: view.held && "primary", onclick: advance }, "Next"),
      h(
        "button.switch",
        { onclick: () => stage.command(view.presenting ? "play" : "present") },
        view.presenting ? "Play along" : "Just present",
      ),
    );

  return {
    update(view) {
      if (latest && view.phase !== latest.phase) sound(view);
      latest = view;
      const foot = stage.seat !== null && footer(view);
      const sheet = h(".main", heading(view), fuse, body(view), foot);
      const props = { "data-phase": view.phase, class: view.presenting && "projected" };
      stage.render(h(".quiz", props, sheet, view.presenting && invitation()));
    },

    draw(view) {
      const left = stage.secondsLeft ?? 0;
      const seconds = String(Math.ceil(left));
      if (clock.textContent !== seconds) clock.textContent = seconds;
      fuse.style.scale = `${stage.seconds && !view.held ? left / stage.seconds : 0} 1`;
      const hurry = view.phase === "asking" && left <= HURRY_SECONDS;
      for (const element of [clock, fuse]) element.classList.toggle("hurry", hurry);
    },
  };
}
