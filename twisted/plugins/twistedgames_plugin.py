"""Makes `twistedgames` a subcommand of twistd and twist."""

from twisted.application.service import ServiceMaker

twistedgames = ServiceMaker(
    "twistedgames",
    "twistedgames.daemon.plugin",
    "A game daemon: lobbies, matches and bots.",
    "twistedgames",
)
