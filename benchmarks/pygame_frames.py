"""How long the pygame client takes to draw a frame of each screen.

    python benchmarks/pygame_frames.py [WIDTH HEIGHT]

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

from twistedgames.client.finder import Finder
from twistedgames.testing import World
from twistedgames.wire.requests import AddBot, Create, Leave, Ready
from twistedgames_clients.app import App
from twistedgames_clients.hosting import Host
from twistedgames_clients.profile import Profile

FRAMES = 600


def measure(label: str, world: World, app: App) -> None:
    assert app.visit is not None
    times = []
    for frame in range(FRAMES):
        world.run(1 / 60)
        match = app.visit.client.match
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
    world, profile = World(), Profile.claim(folder)
    profile.saved.name = "Ada"
    finder = Finder(world.clock, broadcast=False)
    app = App(world.network, profile, Host(None, folder), finder, sys.exit)
    pygame.display.set_mode((width, height))
    app.connect(world.address)
    assert app.visit is not None
    measure("lobby", world, app)
    for game in list(app.visit.client.games.values()):
        bots = [AddBot()] * (game.max_seats - 1)
        app.visit.sender(Leave(), Create(game.name), *bots, Ready())()
        measure(game.name, world, app)
    profile.release()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *map(int, sys.argv[1:]))
