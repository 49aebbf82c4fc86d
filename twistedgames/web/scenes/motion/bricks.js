// A port of the wall in twistedgames/games/bricks.py.

import { RADIUS, advance } from "./court.js";
import { floorDivide } from "./steering.js";

export const COLUMNS = { first: 30, pitch: 75, size: 70, count: 10 };
export const ROWS = { first: 50, pitch: 25, size: 20, count: 6 };

export function predict(view, seat, action) {
  const bricks = [...view.bricks];
  let { broken } = view;
  function strike(x, y) {
    let nearest = null;
    for (const [rowGap, row] of overlaps(y, ROWS)) {
      for (const [columnGap, column] of overlaps(x, COLUMNS)) {
        const gap = rowGap + columnGap;
        if ((bricks[row] >> column) & 1 && gap < (nearest?.gap ?? Infinity))
          nearest = { gap, row, column };
      }
    }
    if (!nearest) return false;
    bricks[nearest.row] ^= 1 << nearest.column;
    broken += 1;
    return true;
  }
  return { ...advance(view, seat, action, strike), bricks, broken };
}

function* overlaps(at, { first, pitch, size, count }) {
  const ball = at - first;
  const last = Math.min(floorDivide(ball + RADIUS - 1, pitch), count - 1);
  for (
    let index = Math.max(floorDivide(ball - RADIUS - size, pitch) + 1, 0);
    index <= last;
    index += 1
  ) {
    yield [Math.abs(index * pitch + size / 2 - ball), index];
  }
}
