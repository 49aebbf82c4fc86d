// Ports of twistedgames/games/steering.py. The tests compare everything in this folder with the
// Python, step by step: a change there needs the same change here.

/** Python's `//`. */
export const floorDivide = (a, b) => Math.floor(a / b);
/** Python's `%`. */
export const modulo = (a, b) => a - b * floorDivide(a, b);

export function retarget(targets, seat, action, low, high) {
  if (seat === null || action === null) return targets;
  const target = Math.max(low, Math.min(high, Math.trunc(action.target)));
  return targets.map((old, index) => (index === seat ? target : old));
}

export const chase = (positions, targets, speed) =>
  positions.map((x, seat) => Math.max(x - speed, Math.min(x + speed, targets[seat])));
