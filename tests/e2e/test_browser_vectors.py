"""The browser's port of the wire, on the vectors that hold the Python."""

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

RESYNC = """async () => {
  const { Updates } = await import("./net/updates.js");
  const sent = [];
  const updates = new Updates((message) => sent.push(message.type));
  updates.heard({ type: "state", step: 65535, acks: [0], epoch: 7 });
  updates.heard({ type: "layout", epoch: 7, view: null });
  const frames = [
    [5, 7, 0, 1, 0, 9, 0, 0x91, 1],
    [5, 7, 0, 3, 0, 9, 1],
    [5, 7],
    [5, 7, 0, 4, 0, 9, 0, 0x91, 2],
    [5, 7, 0, 5, 0, 10, 1, 0x92, 1, 0xc4, 1, 3],
  ];
  const states = frames.map((frame) => updates.read(Uint8Array.from(frame).buffer, 0, 270));
  return [states.map((state) => state && [state.step, state.view, state.acks]), sent];
}"""


class VectorTests(BrowserCase):
    def test_the_ports(self):
        self.serve()
        page = self.device().new_page()
        page.goto(self.url)
        vectors = (VECTORS / "differences.json").read_text()
        self.assertEqual(page.evaluate(WRONG_DIFFERENCES, vectors), [])

        states = [[65537, [1], [265]], None, None, [65540, [2], [265]], [65541, [3], [266]]]
        self.assertEqual(page.evaluate(RESYNC), [states, ["resync"]])
