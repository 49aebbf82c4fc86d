from ipaddress import ip_network
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.daemon.support import DaemonCase
from tests.e2e.harness import scratch
from twistedgames.daemon.config.flags import Options
from twistedgames.daemon.config.settings import BadConfig
from twistedgames.daemon.config.sources import Config

DEPLOY = Path(__file__).parents[2] / "deploy"


class FileTests(SynchronousTestCase):
    def setUp(self):
        self.file = scratch(self) / "games.toml"

    def load(self, text, *flags):
        self.file.write_bytes(text if isinstance(text, bytes) else text.encode())
        options = Options()
        options.parseOptions(["--config", str(self.file), *flags])
        return options.settings

    def complaint(self, text):
        return str(self.assertRaises(SystemExit, self.load, text))

    def test_flags_win_even_when_they_give_the_default(self):
        text = 'port = 1\nweb-port = "off"\nlisten = ["tcp:2"]\nproxy = "10.0.0.1"'
        settings = self.load(text, "--port", "7420", "--listen", "tcp:3", "--listen", "tcp:4")
        self.assertEqual((settings.port, settings.web_port), (7420, None))
        self.assertEqual(settings.listen, ("tcp:3", "tcp:4"))
        self.assertEqual(settings.proxy, (ip_network("10.0.0.1"),))

    def test_a_file_works_as_editors_save_it_and_people_type_it(self):
        text = 'Web_Port = "80"\nname = "Café"\n[Limits]\nturn_seconds = "5"\n'
        text += "[defaults.Pong]\npoints=2"
        plain = self.load(text)
        self.assertEqual((plain.web_port, plain.name, plain.limits.turn_seconds), (80, "Café", 5))
        self.assertEqual(plain.defaults, {"pong": {"points": 2}})
        for saved in (f"\ufeff{text}", text.replace("\n", "\r\n"), text.replace("\n", "\r")):
            self.assertEqual(self.load(saved), plain)

    def test_a_relative_path_starts_beside_the_file(self):
        self.assertEqual(self.load('state-dir = "state"').state_dir, self.file.parent / "state")

    def test_an_error_names_the_file_the_key_and_what_was_expected(self):
        for text, words in {
            "port = 70000": "port takes a number from 0 to 65535, not 70000",
            "port = true": "port takes a number",
            "prot = 1": "no key 'prot'; did you mean port?",
            "rooms = 1": "rooms belongs under [limits]",
            "[limits]\nport = 1": "port belongs above the first [table]",
            "web-port = 1\nweb_port = 2": "web_port is given twice",
            "limits = 3": "limits takes a table",
            "[limits]\nrooms = 1.5": "limits.rooms takes a whole number above 0",
            "[limits]\nspectators = -1": "limits.spectators takes a whole number from 0",
            "[limits]\nturn-seconds = nan": "limits.turn-seconds takes a number above 0",
            'games = ["chess"]': "games takes one or more of",
            "games = []": "games takes one or more",
            "[defaults.chess]": "no key 'defaults.chess'",
            "[defaults.pong]\npoints = 0": "defaults.pong.points: Points to win must be at least 1",
            'proxy = ["nginx"]': "proxy takes an IP address",
            "tls-port = 1": "need a tls-certificate",
            "\nname = Attic": "name: not TOML: Invalid value (at line 2",
            'state-dir = "C:\\games"': "a Windows path goes in 'single quotes'",
            "name = 'é'".encode("latin-1"): "save the file as UTF-8",
        }.items():
            complaint = self.complaint(text)
            self.assertIn(f"{self.file}: ", complaint)
            self.assertIn(words, complaint)

    def test_no_error_quotes_a_secret(self):
        for text in ("password = 271828", "password = 271828x", 'database = ["271828"]'):
            self.assertNotIn("271828", self.complaint(text))

    def test_the_example_is_good(self):
        self.assertEqual(Config(file=DEPLOY / "twistedgames.toml").load().name, "Our games")


class ReloadTests(DaemonCase):
    def test_what_can_change_does_and_what_cannot_is_logged(self):
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        self.file.write_text(
            'name = "loses to the flag"\nport = 1\nmotd = "Hi"\npassword = "sesame"\n'
            "[limits]\nrooms = 1"
        )
        self.reloader.reload()
        self.assertEqual(self.player("Cy").last("error")["code"], "bad_password")
        cy = self.player("Cy", password="sesame")
        self.assertEqual((cy.last("welcome")["motd"], cy.last("welcome")["server"]), ("Hi", "test"))
        self.assertRefused(cy.say("create", game="pong"), "server_full")
        self.assertFalse(ada.closed)
        self.assertTrue(self.lines.about('changed="limits.rooms, motd, password"'))
        self.assertTrue(self.lines.about('#warn] config.needs_restart keys="port"'))
        self.assertFalse(self.lines.about("sesame"))
        self.assertEqual(self.reloader.reload(), {"changed": [], "restart": ["port"]})

    def test_a_bad_file_leaves_the_old_settings_in_force(self):
        self.file.write_text('motd = "Old"')
        self.reloader.reload()
        self.file.write_text('motd = "New"\n[limits]\nrooms = 0')
        self.assertRaises(BadConfig, self.reloader.reload)
        self.file.unlink()
        self.assertRaises(BadConfig, self.reloader.reload)
        self.assertEqual(self.player("Ada").last("welcome")["motd"], "Old")
        self.assertEqual(len(self.lines.about("#error] config.rejected")), 2)
