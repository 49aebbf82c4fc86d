"""What `history`, `leaderboard` and `replay` share: a guest's connection, and their flags."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from msgspec.structs import replace
from twisted.internet.defer import DeferredQueue, TimeoutError
from twisted.internet.task import deferLater

from twistedgames.catalog import Catalog
from twistedgames.cli.common import Failed, run_reactor
from twistedgames.cli.numbers import number
from twistedgames.cli.terminal import show
from twistedgames.client import Address, Client, Event, Internet, Network, Status
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import Error, Export, MatchStory, ReplayFile
from twistedgames.wire.requests import AskExport, AskReplay, AskStory, RecordRequest
from twistedgames.wire.text import clean

T = TypeVar("T")
Part = TypeVar("Part", MatchStory, ReplayFile, Export)

PATIENCE_SECONDS = 30
BUSY_TRIES = 10


class Asker:
    """A guest, so the daemon stores no identity for it. Each method may raise `Failed`."""

    def __init__(self, network: Network, address: Address, password: str | None = None) -> None:
        self.client = Client(
            network, address, "Guest", password=password, catalog=Catalog(), udp=False, guest=True
        )
        self._clock = network.clock
        self._events: DeferredQueue[Event] = DeferredQueue()
        self.client.subscribe(self._events.put)
        self.client.start()

    async def ask(self, request: RecordRequest, answer: type[T]) -> T:
        while self.client.status is not Status.ONLINE:
            if isinstance(refusal := await self._next(), Error):
                raise Failed(clean(refusal.message))
        self.client.send(request)
        tries = 1
        while not isinstance(event := await self._next(), answer):
            if not isinstance(event, Error):
                continue
            if event.code != Code.TOO_FAST or tries == BUSY_TRIES:
                raise Failed(clean(event.message))
            tries += 1
            await deferLater(self._clock, 1, self.client.send, request)
        return event

    async def parts(
        self, request: AskStory | AskReplay | AskExport, answer: type[Part]
    ) -> AsyncIterator[Part]:
        while True:
            yield (part := await self.ask(request, answer))
            if part.rest is None or part.rest <= request.start:
                return
            request = replace(request, start=part.rest)

    async def _next(self) -> Event:
        client = self.client
        try:
            event = await self._events.get().addTimeout(PATIENCE_SECONDS, self._clock)
        except TimeoutError:
            raise Failed(f"{client.address} does not answer") from None
        if event in (Status.UNREACHABLE, Status.RECONNECTING):
            raise Failed(clean(f"cannot reach {client.address}: {client.trouble}"))
        if event is Status.CLOSED:
            raise Failed(clean(client.trouble))
        return event


def run_asking(options: Namespace, main: Callable[[Asker, Namespace], Awaitable[str]]) -> NoReturn:
    """Print what `main` returns."""

    async def connect_and_ask(reactor: Any) -> None:
        asker = Asker(Internet(reactor), options.server, options.password)
        try:
            text = await main(asker, options)
        finally:
            await asker.client.stop()
        # `head` may hang up.
        with suppress(BrokenPipeError):
            if getattr(options, "format", None):
                # For a file or a program, whatever the terminal's encoding.
                sys.stdout.buffer.write(text.encode())
                sys.stdout.buffer.flush()
            else:
                show(text)

    run_reactor(connect_and_ask)


def add_season_and_format(parser: ArgumentParser, season: str) -> None:
    parser.add_argument("--season", type=number, metavar="N", help=season)
    formats = parser.add_mutually_exclusive_group()
    for form, use in (("csv", "a spreadsheet"), ("json", "a script")):
        formats.add_argument(
            f"--{form}",
            dest="format",
            action="store_const",
            const=form,
            help=f"all of it, for {use}",
        )
