"""What is durable: an account of the writes that took effect, kept apart from the store's own."""

from typing import Any

import msgspec
from attrs import Factory, define
from msgspec import json

from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.engine import journal
from twistedgames.engine.inputs import Commanded, event_of, is_forfeit
from twistedgames.server.ports.store import NewMatch, Outcome, SavedPage, SavedRoom
from twistedgames.testing.simulation import piggy_bank
from twistedgames.testing.simulation.verdict import Invariant, Verdict


@define
class ShownView:
    """A view that a player was shown."""

    name: str
    seat: int | None
    view: bytes
    realtime: bool


@define(eq=False)
class Account:
    """One match."""

    number: int
    game: AnyGame
    room: SavedRoom
    seed: bytes
    stored: list[SavedPage] = Factory(list)
    pages: list[journal.Page[Any]] = Factory(list)
    moves: dict[tuple[int, int], object] = Factory(dict)
    """By step and seat."""
    forfeits: list[int] = Factory(list)
    owners: set[tuple[int, int | None]] = Factory(set)
    """Each seat, with each player who has had it."""
    outcome: Outcome | None = None
    abandoned: bool = False
    shown: dict[int, list[ShownView]] = Factory(dict)
    """By step."""
    retaken: set[int] = Factory(set)
    """Real-time steps that may have been shown, lost in a crash, and played differently."""

    @property
    def steps(self) -> int:
        return self.pages[-1].steps if self.pages else 0

    @property
    def running(self) -> bool:
        return self.outcome is None and not self.abandoned

    def reseat(self, room: SavedRoom) -> None:
        self.room = room
        self.owners.update(enumerate(seat.player for seat in room.seats))

    def seat_of(self, player: int | None) -> int | None:
        seats = [n for n, seat in enumerate(self.room.seats) if seat.player == player]
        return next((seat for seat in seats if seat not in self.forfeits), None)

    def __str__(self) -> str:
        return f"match {self.number} ({self.game.name}, room {self.room.code})"


class Ledger:
    def __init__(self, catalog: Catalog, verdict: Verdict) -> None:
        self.matches: dict[int, Account] = {}
        self.rooms: dict[str, list[Account]] = {}
        """The rooms that are stored now, each with its matches so far."""
        self.profiles: dict[int, bytes] = {}
        """The piggy bank's, by player."""
        self._coins: set[bytes] = set()
        self._by_turn: dict[tuple[str, int], Account] = {}
        self._catalog = catalog
        self._verdict = verdict

    @property
    def running(self) -> list[Account]:
        return [account for account in self.matches.values() if account.running]

    def find(self, code: str, finished: int) -> Account | None:
        """The match that began in a room after so many had finished there."""
        return self._by_turn.get((code, finished))

    def crashed(self) -> None:
        for account in self.running:
            account.retaken.update(
                range(account.steps + 1, account.steps + 1 + account.game.steps_per_second)
            )

    def record(self, method: str, arguments: tuple[Any, ...], result: Any) -> None:
        match method, arguments:
            case "claim_room", (room, *_) if result:
                self.rooms[room.code] = []
            case "save_room", (room, *_):
                self._check_statistics(room)
            case "drop_room", (code, *_):
                for account in self.rooms.pop(code, ()):
                    account.abandoned = account.outcome is None
            case "open_match", (room, new, *_):
                self._open(room, new, result)
            case "append", (number, stored, *_):
                self._append(self.matches[number], stored)
            case "close_match", (room, number, stored, outcome, *_):
                self._close(self.matches[number], stored, outcome)
                self._check_statistics(room)

    def _open(self, room: SavedRoom, new: NewMatch, number: int) -> None:
        if (known := self.matches.get(number)) is not None:
            self._verdict.require(known.seed == new.seed, Invariant.SAVED, f"{known} began anew")
            return
        for other in self.matches.values():
            if other.seed == new.seed:
                self._verdict.fail(Invariant.ONCE, f"{other} is also stored as match {number}")
        game = self._catalog.find(room.game, new.version)
        assert game is not None
        account = self.matches[number] = Account(number, game, room, new.seed)
        self._by_turn[room.code, room.statistics.matches] = account
        self.rooms.setdefault(room.code, []).append(account)
        account.reseat(room)
        if new.first_page is not None:
            self._append(account, new.first_page)

    def _append(self, account: Account, stored: SavedPage) -> None:
        require, about = self._verdict.require, f"page {stored.index} of {account}"
        if stored.index < len(account.stored):
            same = account.stored[stored.index] == stored
            require(same, Invariant.SAVED, f"{about} was overwritten")
            return
        require(stored.index == len(account.stored), Invariant.SAVED, f"a gap comes before {about}")
        require(account.outcome is None, Invariant.ONCE, f"{about} follows its result")
        page = journal.read_page(stored.data, account.game.action)
        require(page.steps >= account.steps, Invariant.SAVED, f"{about} goes back in time")
        account.stored.append(stored)
        account.pages.append(page)
        for entry in page.entries:
            if is_forfeit(entry):
                account.forfeits.append(entry.seat)
            elif entry.action is not None:
                account.moves[entry.step, entry.seat] = entry.action
        if stored.room is not None:
            account.reseat(stored.room)
        if account.game is piggy_bank.game:
            self._check_bank(account, page, stored)

    def _check_bank(self, account: Account, page: journal.Page[Any], stored: SavedPage) -> None:
        for event in map(event_of, page.entries):
            if isinstance(event, Commanded):
                again = event.command in self._coins
                self._verdict.require(
                    not again, Invariant.COMMAND, f"{account} has a command twice"
                )
                self._coins.add(event.command)
        for saved in stored.profiles:
            before, after = (
                msgspec.json.decode(each, type=piggy_bank.Savings).visits
                for each in (self.profiles.get(saved.player, b"{}"), saved.profile)
            )
            about = f"player {saved.player} had {before} visits, and {account} stores {after}"
            self._verdict.require(after == before + 1, Invariant.PROFILE, about)
            self.profiles[saved.player] = saved.profile

    def _close(self, account: Account, stored: SavedPage, outcome: Outcome) -> None:
        first = account.outcome in (None, outcome)
        self._verdict.require(first, Invariant.ONCE, f"{account} got a second result")
        self._append(account, stored)
        account.outcome = outcome

    def _check_statistics(self, room: SavedRoom) -> None:
        finished = sum(account.outcome is not None for account in self.rooms.get(room.code, ()))
        counted = max(
            [room.statistics.matches, *(record.matches for record in room.statistics.records)]
        )
        self._verdict.require(
            counted == finished,
            Invariant.ONCE,
            f"room {room.code} counts {counted} results, and has had {finished}",
        )


def in_order(view: bytes) -> bytes:
    """A view that was rebuilt from differences has its fields in another order than a `state`."""
    return json.encode(json.decode(view), order="sorted")
