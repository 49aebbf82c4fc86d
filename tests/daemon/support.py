from twisted.internet.defer import Deferred

from tests.e2e.harness import scratch
from tests.support import ServerCase
from twistedgames.daemon.config.settings import Settings
from twistedgames.daemon.config.sources import Config
from twistedgames.daemon.log.writer import LogWriter
from twistedgames.daemon.reload import Reloader


class Lines(list):
    """A log's sink."""

    lost = 0

    def write(self, level, text):
        self.append(text)

    def reopen(self):
        pass

    def about(self, words):
        return [line for line in self if words in line]


class DaemonCase(ServerCase):
    """A server in memory with the daemon's own log, and a config file that it can reload."""

    def setUp(self):
        super().setUp()
        self.server = self.world.server
        self.folder = scratch(self)
        self.file = self.folder / "games.toml"
        self.file.touch()
        self.lines = Lines()
        settings = Settings(name="test")
        self.writer = LogWriter(self.world.clock, settings, self.lines)
        self.world.log.observers.append(self.writer)
        config = Config({"name": "test"}, self.file)
        self.reloader = Reloader(config, settings, self.server, self.writer)

    def finish(self, coroutine):
        done = Deferred.fromCoroutine(coroutine)
        self.world.run_until(lambda: done.called)
        return self.successResultOf(done)
