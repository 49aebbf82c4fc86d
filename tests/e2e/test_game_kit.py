import re
import shutil
from pathlib import Path

from twisted.trial.unittest import SkipTest

from tests.e2e.harness import CLI, Daemon, Process, ProcessCase, Socket, scratch
from tests.test_catalog import install
from twistedgames.cli.commands import new

DOCS = Path(__file__).parents[2] / "docs"


class GameKitTests(ProcessCase):
    def test_a_new_game_plays_from_its_file_beside_a_broken_plug_in(self):
        folder = scratch(self)
        new.write(folder / "sticks", "turns")
        install(folder, "quitter", "raise SystemExit('no licence')")
        rules = folder / "sticks/src/sticks/rules.py"
        daemon = Daemon(self, "--game-file", rules, env={"PYTHONPATH": str(folder)})
        self.assertRegex(daemon.output, r'game\.rejected .*package="quitter".*no licence')

        ada = Socket(self, daemon.port)
        [offer] = [game for game in ada.hello("Ada")["games"] if game["name"] == "sticks"]
        self.assertEqual(offer["options"][0]["title"], "Stones in the heap")
        ada.send("create", game="sticks", options={"stones": 5})
        ada.send("add_bot")
        ada.send("ready")
        while (message := ada.receive())["type"] != "over":
            self.assertNotEqual(message["type"], "error", daemon.output)
            if message.get("ask"):
                ada.send("act", ask=message["ask"], action={"count": 1})
        self.assertEqual(sorted(result["score"] for result in message["results"]), [0, 1])

    def test_the_bot_in_the_docs_plays_a_match(self):
        if (node := shutil.which("node")) is None:
            raise SkipTest("it needs Node")
        page = (DOCS / "writing-clients.md").read_text("utf-8")
        script = scratch(self) / "bot.mjs"
        script.write_text(re.search(r"```js\n(.*?)```", page, re.DOTALL)[1])
        daemon = Daemon(self)
        theirs = Process(self, [node, str(script), "127.0.0.1", str(daemon.port)])
        Process(self, [*CLI, "bot", "tictactoe", "--server", daemon.address])
        self.assertEqual(theirs.wait(), 0, theirs.output)
        self.assertRegex(theirs.output, r"[12]\. Node bot")
