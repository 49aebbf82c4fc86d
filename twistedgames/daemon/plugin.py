"""What `twistd twistedgames` loads."""

from twisted.application.service import IService

from twistedgames.daemon.config.flags import Options

__all__ = ["Options", "makeService"]


def makeService(options: Options) -> IService:
    # Imported late, so that twistd's --reactor is heeded and --help is quick.
    from twisted.internet import reactor

    from twistedgames.daemon.service import Daemon

    return Daemon(reactor, options.config, options.settings, options.parent or {})
