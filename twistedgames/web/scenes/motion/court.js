// A port of twistedgames/games/court.py, which explains the arithmetic.

import { chase, floorDivide, modulo, retarget } from "./steering.js";

export const WIDTH = 800;
export const HEIGHT = 600;
export const RADIUS = 8;
export const HALF_PADDLE = 50;
export const PADDLE_HEIGHT = 15;
export const PADDLE_TOPS = [560, 25];
export const COUNTER_WRAP = 128;

const PADDLE_SPEED = 8;
const SPEED_UP = 5;
const SUB = 60;
const EDGE = RADIUS * SUB;
const RIGHT = WIDTH * SUB - EDGE;
const FACES = [(PADDLE_TOPS[0] - RADIUS) * SUB, (PADDLE_TOPS[1] + PADDLE_HEIGHT + RADIUS) * SUB];
const DEPTH = (PADDLE_HEIGHT + 2 * RADIUS) * SUB;
const REACH = (HALF_PADDLE + RADIUS) * SUB;
const UNIT = 10000;

const pixel = (sixtieths) => floorDivide(sixtieths, SUB);
const bump = (counter) => (counter + 1) % COUNTER_WRAP;

export function advance(view, player, action, strike = () => false) {
  const targets = retarget(view.targets, player, action, HALF_PADDLE, WIDTH - HALF_PADDLE);
  const paddles = chase(view.paddles, targets, PADDLE_SPEED);
  if (view.pause) return { ...view, sub_x: 0, sub_y: 0, paddles, targets, pause: view.pause - 1 };

  let { hits, walls } = view;
  let [x, y] = [view.ball[0] * SUB + view.sub_x, view.ball[1] * SUB + view.sub_y];
  let [vx, vy] = view.velocity;
  const strides = floorDivide(Math.abs(vx) + Math.abs(vy), EDGE) + 1;
  for (let stride = 0; stride < strides; stride += 1) {
    let [dx, dy] = [floorDivide(vx + stride, strides), floorDivide(vy + stride, strides)];
    if (strike(pixel(x + dx), pixel(y))) [dx, vx] = [0, -vx];
    if (strike(pixel(x + dx), pixel(y + dy))) [dy, vy] = [0, -vy];
    x += dx;
    y += dy;

    if (x < EDGE || x > RIGHT)
      [x, vx, walls] = [2 * (x < EDGE ? EDGE : RIGHT) - x, -vx, bump(walls)];
    const [seat, depth] = vy > 0 ? [0, y - FACES[0]] : [1, FACES[1] - y];
    if (depth < 0) continue;
    if (seat === paddles.length) {
      if (y < EDGE) [y, vy, walls] = [2 * EDGE - y, -vy, bump(walls)];
    } else if (depth <= DEPTH && Math.abs(x - paddles[seat] * SUB) <= REACH) {
      [vx, vy] = rebound(x - paddles[seat] * SUB, vx, vy);
      [y, hits] = [FACES[seat], bump(hits)];
    }
  }
  const ball = { ball: [pixel(x), pixel(y)], sub_x: modulo(x, SUB), sub_y: modulo(y, SUB) };
  return { ...view, ...ball, velocity: [vx, vy], paddles, targets, hits, walls };
}

function rebound(offset, vx, vy) {
  const speed = Math.round(Math.floor(Math.sqrt(vx * vx + vy * vy)) / SPEED_UP) * SPEED_UP;
  const faster = speed + SPEED_UP;
  // In ten-thousandths, every engine's sine agrees with the Python's table.
  const angle = (Math.min(pixel(Math.abs(offset) + SUB / 2), HALF_PADDLE) * 1.2 * Math.PI) / 180;
  const share = (ratio) => floorDivide(faster * Math.round(ratio * UNIT) + UNIT / 2, UNIT);
  const [across, along] = [share(Math.sin(angle)) || 1, share(Math.cos(angle))];
  return [offset < 0 ? -across : across, vy > 0 ? -along : along];
}
