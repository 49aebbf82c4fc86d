"""Opens the window, and runs it on the reactor."""

import gc
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import Any

import pygame
from twisted.internet.defer import Deferred
from twisted.internet.task import LoopingCall, react
from twisted.logger import (
    FilteringLogObserver,
    LogLevel,
    LogLevelFilterPredicate,
    globalLogBeginner,
    textFileLogObserver,
)

from twistedgames import replay_file
from twistedgames.catalog import Catalog
from twistedgames.client import Internet
from twistedgames.client.finder import Finder
from twistedgames.clock import use_monotonic_time
from twistedgames_clients.app import App
from twistedgames_clients.hosting import Host
from twistedgames_clients.profile import NoProfile, Profile
from twistedgames_clients.visit import Wish

FRAMES_PER_SECOND = 60


def run(arguments: Namespace) -> None:
    warnings = LogLevelFilterPredicate(LogLevel.warn)
    # Started without a console, as on Windows, there is nowhere to write.
    streams = [textFileLogObserver(sys.stderr)] if sys.stderr else []
    observers = [FilteringLogObserver(stream, [warnings]) for stream in streams]
    globalLogBeginner.beginLoggingTo(observers, redirectStandardIO=False)
    react(_play, [arguments])


def begin(app: App, arguments: Namespace) -> None:
    """Do as the command line says, as soon as the player has a name."""
    app.wish = Wish(arguments.game, arguments.room, arguments.watch)
    if arguments.host:
        app.once_named = app.start_hosting
    elif arguments.server:
        app.once_named = lambda: app.connect(arguments.server)
    if name := arguments.name or app.profile.saved.name:
        app.rename(name)


def _play(reactor: Any, arguments: Namespace) -> Deferred[Any]:
    def quit() -> None:
        if frames.running:
            frames.stop()

    async def close() -> None:
        quit()
        pygame.display.quit()
        await app.close()

    use_monotonic_time(reactor)
    try:
        app = _open(reactor, arguments, quit)
    except (NoProfile, replay_file.BadReplay) as error:
        sys.exit(f"twistedgames-play: {error}")
    except pygame.error as error:
        sys.exit(f"twistedgames-play: cannot open a window: {error}")
    frames = LoopingCall(app.frame)
    frames.clock = reactor
    reactor.addSystemEventTrigger("before", "shutdown", lambda: Deferred.fromCoroutine(close()))
    begin(app, arguments)
    # Collecting all that has been imported would cost a frame each time.
    gc.freeze()
    return frames.start(1 / FRAMES_PER_SECOND, now=False)


def _open(reactor: Any, arguments: Namespace, quit: Callable[[], None]) -> App:
    recording = arguments.replay and replay_file.load(arguments.replay, Catalog.installed())
    profile = Profile.claim(arguments.data_dir, arguments.name)
    only = arguments.server if arguments.host else None
    host = Host(reactor, profile.hosting_folder, arguments.port, only)
    finder = Finder(reactor, broadcast=not arguments.server)
    app = App(Internet(reactor), profile, host, finder, quit)
    app.recording = recording
    return app
