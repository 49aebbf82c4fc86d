import { makeCourt } from "./court.js";
import { HEIGHT, WIDTH, advance } from "./motion/court.js";
import { DIM, box, onRise, seatName, write } from "./paint.js";

export { glide } from "./court.js";
export const predict = (view, seat, action) => advance(view, seat, action);

export default function pong(stage) {
  const court = makeCourt(stage);
  const { pen, upright } = court;
  const flashes = [0, 0];
  const scored = [0, 1].map((seat) =>
    onRise(() => {
      stage.tone(150, 300);
      flashes[seat] = 1;
    }),
  );

  function drawScore(seat, score) {
    const side = upright(seat === 0 ? HEIGHT : 0) ? 1 : -1;
    const [colour, flash] = [stage.colour(seat), flashes[seat]];
    pen.globalAlpha = flash * 0.16;
    box(pen, 0, (HEIGHT / 4) * (1 + side), WIDTH, HEIGHT / 2, 0, colour);
    pen.globalAlpha = 1;
    write(pen, score, 36, HEIGHT / 2 + side * 72 + 6, {
      size: 110,
      colour,
      align: "left",
      alpha: 0.75 + flash * 0.25,
    });
    write(pen, seatName(stage, seat), WIDTH - 30, HEIGHT / 2 + side * 32, {
      size: 24,
      colour,
      align: "right",
      alpha: 0.8,
      most: 330,
    });
  }

  return {
    draw(view, seconds) {
      court.clear();
      for (let x = 10; x < WIDTH; x += 40) box(pen, x, HEIGHT / 2 - 2, 20, 4, 2, "#363a66");
      view.score.forEach((score, seat) => {
        scored[seat](score);
        flashes[seat] = Math.max(0, flashes[seat] - seconds * 1.6);
        drawScore(seat, score);
      });
      const last = Math.max(...view.score);
      if (view.pause && last === stage.options.points - 1 && last > 0) {
        write(pen, "Match point", WIDTH / 2, HEIGHT / 2 - 70, { size: 28, colour: DIM });
      }
      court.draw(view, seconds);
    },
  };
}
