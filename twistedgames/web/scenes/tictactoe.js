const MARKS = ["M26 26L74 74M74 26L26 74", "M50 23a27 27 0 100 54 27 27 0 100-54"];
const NAMES = ["cross", "ring"];
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
// Laid out as on a number pad.
const DIGITS = "789456123";
// By position, since some layouts have other signs on those keys.
const DIGIT_KEY = /^(?:Digit|Numpad)(\d)$/;

export default function tictactoe(stage) {
  const { h } = stage;
  const squares = () => [...stage.element.querySelectorAll(".square")];
  const mark = (seat, kind = "") =>
    h(
      `svg.mark.seat${seat}${kind}`,
      { viewBox: "0 0 100 100" },
      h("path", { d: MARKS[seat], pathLength: 1 }),
    );
  let marks = null;

  stage.onKey(({ key, code, repeat }) => {
    const cursor =
      stage.element.querySelector(":focus") ?? stage.element.querySelector(".square:hover");
    const at = squares().indexOf(cursor);
    if (key in MOVES) {
      const [row, col] = [Math.floor(at / 3), at % 3].map(
        (index, axis) => (index + MOVES[key][axis] + 3) % 3,
      );
      squares()[at < 0 ? 4 : row * 3 + col].focus();
    } else if (!repeat) squares()[DIGITS.indexOf(code.match(DIGIT_KEY)?.[1])]?.click();
    return key in MOVES;
  });

  function square(view, row, col) {
    const owner = view.board[row][col];
    const open = owner === null && stage.asked;
    return h(
      "button.square",
      {
        class: [
          open && "open",
          view.line.some(([r, c]) => r === row && c === col) && `line seat${owner}`,
        ],
        "aria-label": `Row ${row + 1}, column ${col + 1}: ${NAMES[owner] ?? "empty"}`,
        // Not `disabled`, which would lose the keyboard's place between turns.
        "aria-disabled": !open,
        onclick: () => open && stage.act({ row, col }),
      },
      owner !== null ? mark(owner) : open && mark(stage.seat, ".ghost"),
    );
  }

  const player = (view, seat) =>
    h(
      `li.seat${seat}`,
      { class: view.turn === seat && "turn" },
      mark(seat),
      h(
        "span",
        h("bdi", stage.names[seat]),
        seat === stage.seat && h("small", " you"),
        stage.helped[seat] && h("small.helped", "+bot"),
      ),
    );

  return {
    update(view) {
      const count = view.board.flat().filter((owner) => owner !== null).length;
      if (count > (marks ?? count)) stage.tone(count % 2 ? 500 : 380, 70);
      marks = count;
      const board = view.board.map((cells, row) => cells.map((_, col) => square(view, row, col)));
      stage.render(h(".tictactoe", h("ul", player(view, 0), player(view, 1)), h(".board", board)));
    },
  };
}
