// Plays 20 simulated seconds of pong through a Prediction, over a network with this delay and jitter
// each way, and counts what a player would mind. The ports stand in for the daemon's rules.
async ([start, delay, jitter, hertz]) => {
  const { Prediction } = await import("./play/prediction.js");
  const { predict, glide } = await import("./scenes/twistedgames.web.scenes/pong.js");
  const seen = { inputs: 0, late: 0, tooEarly: 0, sluggish: 0, jerks: 0 };
  let [now, seed, step, view, held] = [0, 1, 0, start, null];
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const [up, down, queue] = [[], [], []];
  const post = (pipe, message) => pipe.push({ ...message, due: now + delay + jitter * random() });
  const prediction = new Prediction({
    game: { steps_per_second: 60 },
    predict,
    glide,
    seat: 0,
    send: (action, at) => post(up, { action, at }),
  });
  const settled = () => now > 2000;
  let [frames, drawn] = [0, null];

  for (; now < 20000; now += 0.5) {
    while (up[0]?.due <= now) {
      const input = up.shift();
      seen.inputs += 1;
      seen.late += settled() && input.at < step;
      seen.tooEarly += input.at > step + 30;
      queue.push(input);
    }
    if (now >= ((step + 1) * 1000) / 60) {
      while (queue[0]?.at <= step) held = queue.shift().action;
      view = predict(view, 0, held);
      if (++step % 2 === 0) post(down, { step, view });
    }
    while (down[0]?.due <= now) {
      prediction.heard(down[0].step, down.shift().view, now / 1000, (2 * delay + jitter) / 1000);
    }
    if (now < (frames * 1000) / hertz || ++frames < hertz / 2) continue;

    // Sweep from side to side, with a target that changes on every frame.
    const side = Math.floor(now / 500) % 2 ? 1 : -1;
    const turned = Math.floor(now / 500) === Math.floor((now - 50) / 500) ? side : 0;
    prediction.steer({ target: 400 + side * (300 + (frames % 40)) }, now / 1000);
    const frame = prediction.frame(now / 1000);
    if (settled()) {
      const moved = frame.paddles[0] - drawn.paddles[0];
      seen.sluggish += turned !== 0 && Math.sign(moved) !== turned;
      // The ball never stops, and falls at 260 pixels a second for as long as nothing is hit.
      const fell = Math.abs(frame.ball[1] - drawn.ball[1]);
      const flying = drawn.pause === 0 && Math.abs(frame.ball[1] - 300) < 220;
      seen.jerks += flying && frame.hits === 0 && Math.abs(fell - 260 / hertz) > 1.5;
    }
    drawn = frame;
  }
  return seen;
};
