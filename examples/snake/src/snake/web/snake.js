const [WIDTH, HEIGHT, PITCH] = [32, 24, 25];
const KEYS = { ArrowLeft: "left", ArrowUp: "up", ArrowDown: "down", ArrowRight: "right" };

export default function snake(stage) {
  const context = stage.canvas(WIDTH * PITCH, HEIGHT * PITCH);
  const steer = (way) => stage.seat !== null && stage.steer({ way });

  stage.onKey(({ key }) => {
    if (key in KEYS) steer(KEYS[key]);
    return key in KEYS;
  });

  // A tap steers towards the nearest edge.
  context.canvas.addEventListener("pointerdown", ({ offsetX, offsetY, target }) => {
    const [x, y] = [offsetX / target.clientWidth - 0.5, offsetY / target.clientHeight - 0.5];
    steer(Math.abs(x) > Math.abs(y) ? (x < 0 ? "left" : "right") : y < 0 ? "up" : "down");
  });

  function square([x, y], colour, radius) {
    context.fillStyle = colour;
    context.beginPath();
    context.roundRect(x * PITCH + 1, y * PITCH + 1, PITCH - 2, PITCH - 2, radius);
    context.fill();
  }

  return {
    draw(view) {
      context.fillStyle = "#141428";
      context.fillRect(0, 0, WIDTH * PITCH, HEIGHT * PITCH);
      const steps = view.clock < 0 ? -view.clock : view.length - view.clock;
      Object.assign(context, { font: "bold 160px sans-serif", fillStyle: "#1f2140" });
      context.textAlign = "center";
      context.fillText(Math.ceil(steps / 60), (WIDTH * PITCH) / 2, 355);
      context.font = "bold 24px sans-serif";
      for (const apple of view.apples) square(apple, "#ff687c", PITCH);
      view.snakes.forEach(({ body, score }, seat) => {
        for (const cell of body) square(cell, stage.colour(seat), 6);
        if (body.length && seat === stage.seat) square(body[0], "white", 6);
        context.fillStyle = stage.colour(seat);
        context.fillText(score, 30 + 50 * seat, 32);
      });
    },
  };
}
