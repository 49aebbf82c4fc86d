"""Opens the window, and runs it on the reactor."""

import gc
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pygame
from twisted import logger
from twisted.internet.defer import Deferred
from twisted.internet.task import LoopingCall, react

from twistedgames import replay_file
from twistedgames.catalog import Catalog
from twistedgames.client import Internet
from twistedgames.client.finder import Finder
from twistedgames.internals import use_monotonic_time
from twistedgames_clients.app import App
from twistedgames_clients.hosting import HostedDaemon
from twistedgames_clients.scene_runner import SceneCatalog, SceneRunner
from twistedgames_clients.settings import NoSettings, SettingsFile

FRAMES_PER_SECOND = 60


def run(arguments: Namespace) -> None:
    warnings = logger.LogLevelFilterPredicate(logger.LogLevel.warn)
    # Started without a console, as on Windows, there is nowhere to write.
    streams = [logger.textFileLogObserver(sys.stderr)] if sys.stderr else []
    observers = [logger.FilteringLogObserver(stream, [warnings]) for stream in streams]
    logger.globalLogBeginner.beginLoggingTo(observers, redirectStandardIO=False)
    react(_play, [arguments])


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
    except (NoSettings, replay_file.BadReplay) as error:
        sys.exit(f"twistedgames-play: {error}")
    except pygame.error as error:
        sys.exit(f"twistedgames-play: cannot open a window: {error}")
    frames = LoopingCall(app.frame)
    frames.clock = reactor
    reactor.addSystemEventTrigger("before", "shutdown", lambda: Deferred.fromCoroutine(close()))
    SceneRunner.hang_watch().start()
    app.begin(arguments)
    # Collecting all that has been imported would cost a frame each time.
    gc.freeze()
    return frames.start(1 / FRAMES_PER_SECOND, now=False)


def _open(reactor: Any, arguments: Namespace, quit: Callable[[], None]) -> App:
    files: list[Path] = arguments.game_file
    catalog = Catalog.installed(files=files)
    for bad in catalog.rejected:
        if Path(bad.package) in files:
            sys.exit(f"twistedgames-play: cannot load {bad.package}: {bad.cause}")
    recording = arguments.replay and replay_file.load(arguments.replay, catalog)
    settings = SettingsFile.claim(arguments.data_dir, arguments.name)
    only = arguments.server if arguments.host else None
    daemon = HostedDaemon(reactor, settings.hosting_folder, arguments.port, only, files)
    finder = Finder(reactor, broadcast=not arguments.server)
    scenes = SceneCatalog(catalog=catalog)
    return App(Internet(reactor), settings, daemon, finder, quit, scenes, recording)
