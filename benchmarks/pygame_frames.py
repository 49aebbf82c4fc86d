"""How long the pygame client takes to draw a frame of each screen.

    python -m benchmarks.pygame_frames [WIDTH HEIGHT]

It plays against a server in memory with SDL's dummy video driver, so the figures are the client's
own CPU time, without the system's copy to the screen.
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import quantiles

import pygame

from twistedgames.client import Client
from twistedgames.client.finder import Finder
from twistedgames.testing import World
from twistedgames.wire.requests import AddBot, AnyRequest, Create, Leave, Ready
from twistedgames_clients.app import App
from twistedgames_clients.hosting import HostedDaemon
from twistedgames_clients.settings import SettingsFile

FRAMES = 600


def measure(label: str, world: World, app: App, client: Client) -> None:
    times = []
    for frame in range(FRAMES):
        world.run(1 / 60)
        match = client.match
        if match and match.game and match.seat is not None and frame % 10 == 0:
            bot = next(iter(match.game.bots.values()))
            if match.realtime:
                match.steer(bot(match.view, match.seat, Random(frame)))
            elif match.ask is not None and frame % 300 == 0:
                match.act(bot(match.view, match.seat, Random(frame)))
        began = time.thread_time()
        app.frame()
        times.append(1000 * (time.thread_time() - began))
    cuts = quantiles(times, n=100)
    print(f"{label:10} median {cuts[49]:4.1f} ms   99th percentile {cuts[98]:4.1f} ms")


def main(folder: Path, width: int = 1280, height: int = 720) -> None:
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    world, settings = World(), SettingsFile.claim(folder)
    settings.saved.name = "Ada"
    finder = Finder(world.clock, broadcast=False)
    app = App(world.network, settings, HostedDaemon(None, folder), finder, sys.exit)
    pygame.display.set_mode((width, height))
    app.connector.connect(world.address)
    assert app.connector.connection is not None
    client = app.connector.connection.client
    measure("lobby", world, app, client)
    for game in list(client.games.values()):
        bots = [AddBot()] * (game.max_seats - 1)
        requests: list[AnyRequest] = [Leave(), Create(game.name), *bots, Ready()]
        for request in requests:
            client.send(request)
        measure(game.name, world, app, client)
    settings.release()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *map(int, sys.argv[1:]))
