// What pong and bricks both draw and sound: paddles, the ball and its bounces.

import {
  COUNTER_WRAP,
  HALF_PADDLE,
  HEIGHT,
  PADDLE_HEIGHT,
  PADDLE_TOPS,
  RADIUS,
  WIDTH,
} from "./motion/court.js";
import { Sparks, box, countdown, disc, glow, onRise } from "./paint.js";

export const glide = { ball: 120, paddles: 250 };

const TRAIL = 8;

export function makeCourt(stage) {
  const pen = stage.canvas(WIDTH, HEIGHT);
  const sparks = new Sparks();
  const count = countdown(stage, pen, WIDTH / 2, HEIGHT * 0.66);
  // Each player sees their own paddle at the bottom, with left still left.
  const upright = (y) => (stage.seat === 1 ? HEIGHT - y : y);
  const wall = onRise(() => stage.tone(300, 50), COUNTER_WRAP);
  const hit = onRise(([x, y]) => {
    stage.tone(500, 60);
    sparks.burst(x, upright(y), stage.colour(y > HEIGHT / 2 ? 0 : 1), 8, 150);
  }, COUNTER_WRAP);
  let trail = [];
  let clock = 0;
  stage.steerSideways(pen, WIDTH, (view) => view.paddles[stage.seat]);

  function drawBall(view, seconds) {
    const [x, y] = [view.ball[0], upright(view.ball[1])];
    clock += seconds * 60;
    if (view.pause) trail = [];
    else if (clock - (trail.at(-1)?.clock ?? -1) > 0.8)
      trail = [...trail, { x, y, clock }].slice(-TRAIL);
    trail.forEach((point, index) => {
      pen.globalAlpha = (0.3 * (index + 1)) / TRAIL;
      disc(pen, point.x, point.y, RADIUS * (0.4 + (0.6 * index) / TRAIL), "#cfe6ff");
    });
    pen.globalAlpha = 1;
    glow(pen, x, y, RADIUS * 4, "#cfe6ff");
    disc(pen, x, y, RADIUS, "#fff");
  }

  return {
    pen,
    sparks,
    upright,
    clear: () => pen.clearRect(0, 0, WIDTH, HEIGHT),
    draw(view, seconds) {
      hit(view.hits, view.ball);
      wall(view.walls);
      view.paddles.forEach((x, seat) => {
        const top = upright(PADDLE_TOPS[seat] + PADDLE_HEIGHT / 2) - PADDLE_HEIGHT / 2;
        box(
          pen,
          x - HALF_PADDLE - 4,
          top - 4,
          2 * HALF_PADDLE + 8,
          PADDLE_HEIGHT + 8,
          11,
          `${stage.colour(seat)}26`,
        );
        box(pen, x - HALF_PADDLE, top, 2 * HALF_PADDLE, PADDLE_HEIGHT, 7, stage.colour(seat));
      });
      sparks.draw(pen, seconds);
      drawBall(view, seconds);
      count(view.pause);
    },
  };
}
