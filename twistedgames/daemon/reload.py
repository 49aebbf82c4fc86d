"""Putting settings into effect, at the start and again at each reload."""

from contextlib import suppress
from typing import TYPE_CHECKING

from attrs import define, evolve

from twistedgames.daemon.config.settings import SETTINGS, BadConfig, Settings, differences
from twistedgames.daemon.config.sources import Config
from twistedgames.daemon.log.writer import LogWriter
from twistedgames.server.server import Server

if TYPE_CHECKING:  # It needs the `tls` extra.
    from twistedgames.daemon.config.certificate import Certificate


def apply(settings: Settings, server: Server) -> None:
    """All that is `live`, and the config file's tables."""
    server.name, server.motd = settings.name, settings.motd or ""
    server.limits.update(settings.limits)
    server.games.enable(settings.games, settings.defaults)
    server.admission.password = settings.password
    server.admission.proxies = settings.proxy
    server.admission.exempt = settings.exempt


@define
class Reloader:
    _config: Config
    _in_force: Settings
    _server: Server
    _writer: LogWriter
    _certificate: "Certificate | None" = None

    def try_reload(self) -> None:
        """For a signal, whose sender learns the outcome from the log."""
        with suppress(BadConfig):
            self.reload()

    def reload(self) -> dict[str, list[str]]:
        """The names that changed and those that need a restart. After `BadConfig`, none has."""
        log = self._server.log
        self._writer.reopen()
        try:
            wanted = self._config.load()
            if self._certificate is not None:
                self._certificate.load()
        except BadConfig as error:
            log.error("config.rejected", cause=str(error))
            raise
        old = self._in_force
        fixed = {name: getattr(old, name) for name, each in SETTINGS.items() if not each.live}
        self._in_force = new = evolve(wanted, **fixed)
        apply(new, self._server)
        self._writer.configure(new)
        changed, restart = list(differences(old, new)), list(differences(new, wanted))
        log.info("config.reloaded", file=self._config.file, changed=", ".join(changed))
        if restart:
            log.warn("config.needs_restart", keys=", ".join(restart))
        return {"changed": changed, "restart": restart}
