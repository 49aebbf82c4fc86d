"""`twistedgames browser-python`, with stand-ins for pip and npm."""

import hashlib
import io
import tarfile
from contextlib import redirect_stdout

from twisted.trial.unittest import SynchronousTestCase

from tests.e2e.harness import scratch
from twistedgames.cli.commands import browser_python
from twistedgames.web.python import runtime
from twistedgames.web.python.sources import zipped


def tarball():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name in (*browser_python._FROM_PYODIDE, "pyodide-lock.json"):
            member = tarfile.TarInfo(f"package/{name}")
            member.size = 12
            archive.addfile(member, io.BytesIO(b'{"info": {}}'))
    return buffer.getvalue()


class FetchingTests(SynchronousTestCase):
    def setUp(self):
        self.home = scratch(self)
        self.folder = self.home / "runtime"
        self.offered = {name: zipped({f"{name}.py": b""}) for name in runtime.WHEELS}
        self.offered["pyodide"] = tarball()
        digests = {name: hashlib.sha256(body).hexdigest() for name, body in self.offered.items()}
        self.interrupted = False
        self.patch(browser_python, "SHA256", digests)
        self.patch(browser_python, "_pip", lambda work: ["pip"])
        self.patch(browser_python, "_call", self.call)

    def call(self, tool, command, cwd=None):
        for name, body in self.offered.items():
            (self.home / "unfinished" / f"{name}-1").write_bytes(body)
        if self.interrupted:
            raise KeyboardInterrupt

    def install(self):
        with redirect_stdout(io.StringIO()):
            return browser_python.install(self.folder)

    def test_it_fetches_once_and_again_after_damage(self):
        self.assertEqual([self.install(), self.install()], [True, False])
        next(self.folder.glob("*.wasm.gz")).write_bytes(b"torn")
        self.assertRaises(runtime.NoRuntime, runtime.read, self.folder)
        self.assertTrue(self.install())
        self.assertIn("wheels.zip", runtime.read(self.folder))

    def test_a_wrong_hash_installs_nothing(self):
        self.offered["msgspec"] += b"!"
        error = self.assertRaises(browser_python.NotFetched, self.install)
        self.assertIn("msgspec-1 has the SHA-256", str(error))
        self.assertEqual(list(self.home.iterdir()), [])

    def test_an_interruption_leaves_nothing(self):
        self.interrupted = True
        self.assertRaises(KeyboardInterrupt, self.install)
        self.assertEqual(list(self.home.iterdir()), [])
