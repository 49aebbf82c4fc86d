"""The daemon as `make test-installed` installs it: from a wheel, with no extra."""

from pathlib import Path

from tests.e2e.harness import Daemon, Process, ProcessCase

BIN = Path(__file__).resolve().parents[2] / "build" / "installed" / "bin"


class InstalledTests(ProcessCase):
    def test_it_brings_neither_pygame_nor_the_checkouts_other_folders(self):
        for module in ("pygame", "clients", "tests", "benchmarks"):
            python = Process(self, [BIN / "python", "-c", f"import {module}"])
            python.wait_for(f"No module named '{module}'")

    def test_its_own_commands_serve_and_play_a_match(self):
        daemon = Daemon(self, "--web-port=0", twistd=[BIN / "twistd"])
        command = [BIN / "twistedgames", "bot", "tictactoe", "--server", daemon.address]
        for bot in [Process(self, command), Process(self, [*command, "--level=hard"])]:
            self.assertEqual(bot.wait(), 0, bot.output)
        daemon.wait_for(r"match\.over")
        daemon.stop()
        self.assertIn("daemon.stopped", daemon.output)
