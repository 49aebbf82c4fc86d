import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

// These are older than the lint rules, and get no pass. Add nothing here.
const UNLINTED = [
  "benchmarks/colyseus/load.mjs",
  "benchmarks/colyseus/server.mjs",
  "examples/connect4/src/connect4/web/connect4.js",
  "twistedgames/web/scenes/bricks.js",
  "twistedgames/web/scenes/court.js",
  "twistedgames/web/scenes/motion/bricks.js",
  "twistedgames/web/scenes/motion/court.js",
  "twistedgames/web/scenes/motion/sky.js",
  "twistedgames/web/scenes/motion/steering.js",
  "twistedgames/web/scenes/nimmt-teller.js",
  "twistedgames/web/scenes/nimmt.js",
  "twistedgames/web/scenes/paint.js",
  "twistedgames/web/scenes/pong.js",
  "twistedgames/web/scenes/shooter.js",
  "twistedgames/web/scenes/tictactoe.js",
  "twistedgames/web/static/net/client.js",
  "twistedgames/web/static/net/dialer.js",
];

export default defineConfig(
  globalIgnores([...UNLINTED, "**/.*/", "**/build/", "dist/"]),
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
);
