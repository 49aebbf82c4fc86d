"""`twistedgames admin` and `check-config`, against a real daemon."""

import json
import os
import stat
import sys
from unittest import mock, skipUnless

from tests.e2e.harness import Daemon, ProcessCase, Socket, scratch
from twistedgames.daemon.admin import messages as m
from twistedgames.daemon.admin.caller import call
from twistedgames_clients.main import parse
from twistedgames_clients.settings import SettingsFile


class AdminTests(ProcessCase):
    def test_a_backup_taken_during_a_match_restores_the_match_the_keys_and_the_bans(self):
        daemon = Daemon(self)
        if sys.platform != "win32":
            mode = (daemon.state_dir / m.SOCKET_FILE).stat().st_mode
            self.assertEqual(stat.S_IMODE(mode), 0o600)
        ada, eve = Socket(self, daemon.port), Socket(self, daemon.port)
        keys = {"Ada": ada.hello("Ada")["key"], "Eve": eve.hello("Eve")["key"]}
        ada.send("create", game="pong", options={"points": 99})
        ada.send("add_bot")
        ada.send("ready")
        admin = ["admin", "--state-dir", daemon.state_dir]
        status, output = self.run_cli(*admin, "ban", "eve", "--for", "2 hours", "--json")
        self.assertEqual((status, json.loads(output)["kicked"][0]["name"]), (0, "Eve"))
        while ada.until("state")["step"] < 90:
            pass

        # A path too long for a UNIX socket, so the restored daemon is reached as on Windows.
        restored = scratch(self) / ("long" * 25)
        restored.mkdir()
        status, output = self.run_cli(*admin, "backup", restored / "twistedgames.sqlite3")
        self.assertEqual(status, 0, output)
        daemon.stop()
        status, output = self.run_cli(*admin, "status")
        self.assertEqual(status, 1)
        self.assertIn(f"no daemon is running in {daemon.state_dir}", output)

        daemon = Daemon(self, state_dir=restored)
        ada, eve = Socket(self, daemon.port), Socket(self, daemon.port)
        ada.hello("Ada", key=keys["Ada"])
        self.assertGreaterEqual(ada.until("state")["step"], 30)
        eve.send("hello", protocol=1, name="Eve", key=keys["Eve"])
        self.assertEqual(eve.receive()["code"], "banned")
        self.assertEqual(call(restored, m.Status())["matches"], 1)
        entrance = restored / m.LOOPBACK_FILE
        entrance.write_text(json.dumps({**json.loads(entrance.read_text()), "token": ""}))
        self.assertIn("token", str(self.assertRaises(m.Declined, call, restored, m.Status())))

    @skipUnless(sys.platform == "linux", "XDG_DATA_HOME moves the usual folders")
    def test_a_daemon_that_a_window_hosts_is_found(self):
        home = scratch(self)
        self.enterContext(mock.patch.dict(os.environ, XDG_DATA_HOME=str(home), STATE_DIRECTORY=""))
        window = SettingsFile.claim(parse([]).data_dir)
        self.addCleanup(window.release)
        Daemon(self, "--name", "Attic", state_dir=window.hosting_folder)
        status, output = self.run_cli("admin", "status")
        self.assertEqual(status, 0, output)
        self.assertIn("Attic", output)

    def test_check_config(self):
        file = scratch(self) / "games.toml"
        file.write_text('password = "sesame"\n[limits]\nrooms = 5')
        shown = "limits.rooms = 5\npassword = (hidden)\n"
        self.assertEqual(self.run_cli("check-config", file, "--show"), (0, shown))
        file.write_text('tls-port = 1\ntls-certificate = "games.toml"')
        status, output = self.run_cli("check-config", file)
        self.assertEqual(status, 1)
        self.assertIn(f"tls-certificate: {file} holds no PEM certificate", output)
