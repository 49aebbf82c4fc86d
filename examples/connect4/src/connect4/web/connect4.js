export default function connect4(stage) {
  const { h } = stage;

  const disc = (view, row, column) => {
    const seat = view.cells[row][column];
    return h("i", {
      class: view.line.some(([r, c]) => r === row && c === column) && "won",
      style: seat === null ? {} : { background: stage.colour(seat) },
    });
  };

  const button = (view, column) =>
    h(
      "button",
      {
        "aria-label": `Column ${column + 1}`,
        disabled: !stage.asked || view.cells[0][column] !== null,
        onclick: () => stage.act({ column }),
      },
      view.cells.map((_, row) => disc(view, row, column)),
    );

  return {
    update(view) {
      const columns = view.cells[0].map((_, column) => button(view, column));
      stage.render(h(".connect4", columns));
    },
  };
}
