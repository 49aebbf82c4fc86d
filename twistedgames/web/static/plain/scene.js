// The scene of a game that has none: the view laid out as it is, and controls made from the types
// of its action and its command.

import { mayAct } from "../clicks.js";
import { h } from "../dom.js";
import { wording } from "../forms/words.js";
import { helpedMark, named } from "../parts.js";
import { asDeclared, shown } from "./data.js";
import { Offer } from "./offers.js";
import { Pads, keySign } from "./pads.js";

// Nobody reads a table that changes faster, and a large one is slow to lay out.
const REALTIME_REDRAW_SECONDS = 0.1;

export default function plain(stage) {
  const { game, signal } = stage;
  let [view, before, laidOut, stale] = [null, null, null, null];
  const ordered = (value) => asDeclared(value, game.field_orders ?? []);
  const changed = () => signal.aborted || stage.render(page());
  const act = (action, taken) => stage.act(action, { taken });
  const command = (value, taken) => (stage.realtime || mayAct()) && stage.command(value, { taken });
  const moves = new Offer(game.action ?? {}, { title: "Move", send: act, changed });
  const pads = new Pads(game.action ?? {}, { steer: stage.steer, changed });
  const commands =
    game.command && new Offer(game.command, { title: "Command", send: command, changed });
  const keys = new Map(commands ? commands.buttons.map((each) => [each, pads.spareKey()]) : []);

  stage.onKey((event) => {
    if (!stage.realtime || stage.seat === null) return false;
    const [offered] = [...keys].find(([, key]) => key?.codes.includes(event.code)) ?? [];
    if (offered && !event.repeat) command(offered.value);
    return Boolean(offered) || pads.keyDown(event);
  });
  addEventListener("keyup", ({ code }) => pads.release(code), { signal });
  addEventListener("blur", () => pads.release(), { signal });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, ({ pointerId }) => pads.release(pointerId), { signal });
  }

  function players() {
    return stage.names.map((name, seat) => {
      const props = { style: { color: stage.colour(seat) }, class: seat === stage.seat && "you" };
      const team = stage.teams[seat] !== null && h("small.dim", ` team ${stage.teams[seat] + 1}`);
      return (
        name && h("li", props, `${seat} · `, named(name), team, stage.helped[seat] && helpedMark())
      );
    });
  }

  function controls() {
    const { realtime, asked, answer } = stage;
    const keyOf = (each) => realtime && keySign(keys.get(each));
    return h(
      ".moves",
      answer !== null &&
        h("p.sealed", h("span.dim", "Your answer: "), h("bdi", wording(ordered(answer)))),
      h(".action", realtime ? pads.view() : moves.view("Play", { disabled: !asked })),
      commands && h(".commands", h("h2", "At any time"), commands.view("Send", { keyOf })),
    );
  }

  function page() {
    const story = stage.story.toReversed().map((line) => h("li", h("bdi", line)));
    return h(
      ".plain",
      h(
        ".position",
        h(".data", h(".view", laidOut), h("ul", players())),
        story.length > 0 && h("ol.told", { "aria-label": "What happened, latest first" }, story),
      ),
      stage.seat !== null && controls(),
    );
  }

  function layOut() {
    laidOut = shown(ordered(view), stage.realtime ? view : (before ?? view));
    changed();
  }

  return {
    update(newest) {
      const first = laidOut === null;
      if (stage.realtime || JSON.stringify(newest) !== JSON.stringify(view)) {
        [before, view] = [view, newest];
      }
      if (stage.realtime && !first) stale ??= 0;
      else layOut();
    },
    draw(_, seconds) {
      if (stale === null || (stale += seconds) < REALTIME_REDRAW_SECONDS) return;
      stale = null;
      layOut();
    },
  };
}
