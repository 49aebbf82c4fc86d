import os
import stat
from unittest import skipIf

from twisted.trial.unittest import SynchronousTestCase

from tests.e2e.harness import scratch
from twistedgames_clients.settings import MAX_RECENT, NoSettings, SettingsFile


class SettingsTests(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch(self) / "new"

    def claim(self, name=None):
        file = SettingsFile.claim(self.folder, name)
        self.addCleanup(file.release)
        return file

    def remember(self, *names):
        files = [self.claim() for _ in names]
        for file, name in zip(files, names, strict=True):
            file.saved.name, file.saved.keys = name, {"attic:7420": f"key of {name}"}
            file.save(self.fail)
            file.release()

    def test_windows_get_the_files_in_order(self):
        self.remember("Ada", "Bo")
        self.assertEqual([self.claim().saved.name for _ in range(3)], ["Ada", "Bo", ""])

    def test_a_name_gets_its_own_keys_and_nobody_elses(self):
        self.remember("Ada", "Bo")
        self.assertEqual(self.claim("Cy").saved.keys, {})
        self.assertEqual(self.claim("Bo").saved.keys, {"attic:7420": "key of Bo"})
        self.assertEqual(self.claim("Bo").saved.keys, {})

    def test_a_damaged_or_newer_file_is_left_as_it_is(self):
        self.remember("Ada")
        first = self.folder / "player-1.json"
        for content in (b"{", b"\xff", b"[" * 9999, b'{"version": 2, "name": "Ada"}'):
            first.write_bytes(content)
            self.remember("Bo")
            self.assertEqual(first.read_bytes(), content)

    def test_version_1_opens_even_as_an_editor_saves_it(self):
        self.folder.mkdir()
        text = '\ufeff{"version": 1,\r\n"name": "Zoë", "muted": true, "keys": {"a:1": "k"}}'
        (self.folder / "player-1.json").write_bytes(text.encode())
        saved = self.claim().saved
        self.assertEqual((saved.name, saved.muted, saved.keys), ("Zoë", True, {"a:1": "k"}))

    @skipIf(os.name == "nt", "the user's data directory is private already")
    def test_it_is_private(self):
        self.remember("Ada")
        modes = [stat.S_IMODE(p.stat().st_mode) for p in (self.folder, self.claim().path)]
        self.assertEqual(modes, [0o700, 0o600])

    def test_a_key_is_kept_when_another_server_takes_its_address(self):
        file = self.claim()
        for address, key in (("a:1", "attic"), ("a:1", "cellar"), ("b:1", "attic")):
            file.keep_key(address, key)
        self.assertEqual(file.saved.keys, {"a:1": "cellar", "b:1": "attic"})
        file.keep_key("b:1", "shed")
        self.assertEqual(set(file.saved.keys.values()), {"attic", "cellar", "shed"})

    def test_recent_servers_are_few_and_newest_first(self):
        file = self.claim()
        for port in (*range(20), 15):
            file.visited(f"attic:{port}", "attic")
        recent = [server.address for server in file.saved.recent]
        self.assertEqual((recent[:2], len(set(recent))), (["attic:15", "attic:19"], MAX_RECENT))

    def test_a_folder_that_cannot_be_made_is_named(self):
        self.folder.write_text("in the way")
        error = self.assertRaises(NoSettings, SettingsFile.claim, self.folder)
        self.assertIn(str(self.folder), str(error))
