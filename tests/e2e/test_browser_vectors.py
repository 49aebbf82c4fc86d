"""The browser's ports of the wire and of time-keeping, on the vectors that hold the Python."""

import json
from pathlib import Path

from tests.e2e.chromium import BrowserCase

VECTORS = Path(__file__).parents[1] / "vectors"

WRONG_DIFFERENCES = """async (text) => {
  const { apply, readView } = await import("./net/differences.js");
  const bytes = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const applied = (old, edits) => {
    try { return apply(bytes(old), bytes(edits)).join(); } catch { return null; }
  };
  const sorted = (_, value) =>
    value?.constructor === Object ? Object.entries(value).sort() : value;
  const same = (a, b) => JSON.stringify(a, sorted) === JSON.stringify(b, sorted);
  const { edits, views } = JSON.parse(text);
  return [
    ...edits.filter(([old, change, to]) => applied(old, change) !== (to && bytes(to).join())),
    ...views.filter(([packed, layout, view]) => !same(readView(bytes(packed), layout), view)),
  ];
}"""

WRONG_STEPS = """async (cases) => {
  const { Timeline, playerLead, slowRoundTrip } = await import("./play/timeline.js");
  return cases.flatMap(({ name, rate, round_trips, lossy, events }) => {
    // A stream loses no state, so the page never adds the margin for that.
    const lead = playerLead(slowRoundTrip(round_trips) + (lossy ? 2 / 60 : 0), rate);
    const timeline = new Timeline(rate);
    let newest;
    return events.flatMap(([now, kind, step]) => {
      if (kind === "state") return timeline.heard((newest = step), now, lead) ?? [];
      return Math.abs(newest + timeline.aheadOf(newest, now) - step) < 1e-5 ? [] : [[name, now]];
    });
  });
}"""

HALFWAY = """async ([glide, before, after]) => {
  const { Positions, moves } = await import("./play/positions.js");
  const positions = new Positions(glide);
  const moved = moves(positions.read(before), positions.read(after));
  return positions.shifted(before, (path) => (moved.get(path) ?? 0) / 2);
}"""

# As `frames` in tests/client/test_smoothing.py.
FRAMES = """async ({ rate, lagging, predicts, seat, events }) => {
  const { Prediction } = await import("./play/prediction.js");
  const { slowRoundTrip } = await import("./play/timeline.js");
  const speed = ({ id, speed }, action) => (id === seat ? (action ?? 0) : lagging ? 0 : speed);
  const predict = ({ runners }, _, action) => ({
    runners: runners.map((runner) => ({ ...runner, x: runner.x + speed(runner, action) })),
  });
  let stamp;
  const prediction = new Prediction({
    game: { steps_per_second: rate, lag_compensation: lagging },
    seat,
    predict: predicts ? predict : undefined,
    glide: { runners: { x: 9000 } },
    send: (_, step) => (stamp = step),
  });
  const [trips, frames] = [[], []];
  for (const [now, kind, given, more] of events) {
    if (kind === "round trip") trips.push(given);
    if (kind === "state") prediction.heard(given, more, now, slowRoundTrip(trips));
    if (kind !== "frame") continue;
    stamp = null;
    if (given !== null) prediction.steer(given, now);
    const places = prediction.frame(now).runners.map(({ id, x }) => [id, Number(x.toFixed(1))]);
    frames.push(more && [stamp, Object.fromEntries(places), prediction.seen(now)]);
  }
  return frames;
}"""

RESYNC = """async () => {
  const { Updates } = await import("./net/updates.js");
  const sent = [];
  const updates = new Updates((message) => sent.push(message.type));
  const read = (frame) => updates.read(frame, { seat: 0, seq: 270 });
  read('{"type": "state", "step": 65535, "acks": [0], "epoch": 7}');
  read('{"type": "layout", "epoch": 7, "view": null}');
  const frames = [
    [5, 7, 0, 1, 0, 9, 0, 0x91, 1],
    [5, 7, 0, 3, 0, 9, 1],
    [5, 7],
    [5, 7, 0, 4, 0, 9, 0, 0x91, 2],
    [5, 7, 0, 5, 0, 10, 1, 0x92, 1, 0xc4, 1, 3],
  ];
  const states = frames.map((frame) => read(Uint8Array.from(frame).buffer));
  return [states.map((state) => state && [state.step, state.view, state.acks]), sent];
}"""


class VectorTests(BrowserCase):
    def test_the_ports(self):
        self.serve()
        page = self.device().new_page()
        page.goto(self.url)
        vectors = (VECTORS / "differences.json").read_text()
        self.assertEqual(page.evaluate(WRONG_DIFFERENCES, vectors), [])
        cases = json.loads((VECTORS / "timeline.json").read_bytes())
        self.assertEqual(page.evaluate(WRONG_STEPS, cases), [])

        def sea(*ships, buoys):
            return {"ships": [{"id": id, "x": x, "y": y} for id, x, y in ships], "buoys": buoys}

        before = sea((1, 0, 0), (2, 10, 10), buoys={"7": {"x": 0, "size": 0}})
        after = sea((3, 5, 5), (1, 0.5, 4), (2, 99, 12), buoys={"7": {"x": 2, "size": 2}})
        self.assertEqual(
            page.evaluate(HALFWAY, [{"ships": 50, "buoys": {"x": 50}}, before, after]),
            sea((1, 0.25, 2), (2, 10, 10), buoys={"7": {"x": 1, "size": 0}}),
        )

        for case in json.loads((VECTORS / "prediction.json").read_bytes()):
            expected = [event[3] for event in case["events"] if event[1] == "frame"]
            self.assertEqual(page.evaluate(FRAMES, case), expected, case["name"])

        states = [[65537, [1], [265]], None, None, [65540, [2], [265]], [65541, [3], [266]]]
        self.assertEqual(page.evaluate(RESYNC), [states, ["resync"]])
