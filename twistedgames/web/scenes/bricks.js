import { makeCourt } from "./court.js";
import { COLUMNS, ROWS } from "./motion/bricks.js";
import { WIDTH } from "./motion/court.js";
import { box, hearts, onRise, write } from "./paint.js";

export { glide } from "./court.js";
export { predict } from "./motion/bricks.js";

const RAINBOW = ["#ff687c", "#ff9664", "#ffd469", "#6ee2a0", "#64c8ff", "#b896ff"];

function* each(rows) {
  for (const [row, bits] of rows.entries()) {
    for (let column = 0; column < COLUMNS.count; column += 1) {
      if ((bits >> column) & 1)
        yield [COLUMNS.first + COLUMNS.pitch * column, ROWS.first + ROWS.pitch * row, row];
    }
  }
}

export default function bricks(stage) {
  const court = makeCourt(stage);
  const { pen } = court;
  const lost = onRise(() => stage.tone(150, 300));
  let standing = null;

  function shatter(rows) {
    for (const [x, y, row] of each(rows.map((bits, index) => (standing ?? rows)[index] & ~bits))) {
      court.sparks.burst(x + COLUMNS.size / 2, y + ROWS.size / 2, RAINBOW[row], 16);
      stage.tone(900 - 60 * row, 60);
    }
    standing = rows;
  }

  return {
    draw(view, seconds) {
      shatter(view.bricks);
      lost(-view.lives);
      court.clear();
      for (const [x, y, row] of each(view.bricks)) {
        box(pen, x, y, COLUMNS.size, ROWS.size, 4, RAINBOW[row]);
        box(pen, x + 4, y + 3, COLUMNS.size - 8, 4, 2, "#ffffff50");
      }
      write(pen, view.score, 30, 27, { size: 28, align: "left" });
      hearts(pen, view.lives, WIDTH - 38, 26);
      court.draw(view, seconds);
    },
  };
}
