"""Holds each message that a client gets against what is durable at that moment."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any

import msgspec
from msgspec.structs import replace

from twistedgames.api import STEPS_PER_SECOND
from twistedgames.client import Client, Event, Status
from twistedgames.testing.simulation.ledger import Account, Ledger, ShownView, in_order
from twistedgames.testing.simulation.verdict import Invariant, Verdict
from twistedgames.wire import codec
from twistedgames.wire.replies import (
    Answered,
    MatchOver,
    Pong,
    ReplayFile,
    RoomInfo,
    Rooms,
    State,
    TournamentInfo,
    TournamentMatch,
    Welcome,
)


class MessageCheck:
    """One for each client. It knows what that client was told, and nothing of the server."""

    def __init__(self, client: Client, ledger: Ledger, verdict: Verdict) -> None:
        self._client, self._name = client, client.name
        self._welcome: Welcome | None = None
        self._ledger = ledger
        self._verdict = verdict
        self._player: int | None = None
        self._code: str | None = None
        self._seat: int | None = None
        self._account: Account | None = None
        self._results: set[int] = set()

    def heard(self, event: Event) -> None:
        if self._welcome is not self._client.welcome:
            # A result is told again on a new connection. After a redirect, that comes as no event.
            self._welcome = self._client.welcome
            self._results.clear()
        if not isinstance(event, Status | Pong):
            self._note(event)
            self._check(event)

    def _check(self, event: Event) -> None:
        match event:
            case Welcome():
                self._player, self._seat, self._account = int(event.player), None, None
            case Rooms(current=None):
                self._code = None
            case RoomInfo():
                self._room(event)
            case State() | Answered() if self._account is None:
                self._require(False, Invariant.SAVED, "of a match that is not saved")
            case State() if self._account:
                self._state(self._account, event)
            case Answered() if self._account:
                self._require_saved(self._account, event.step, event.seat)
            case MatchOver():
                self._over(event)
            case TournamentInfo():
                self._tournament(event)
            case ReplayFile():
                running = self._ledger.matches[event.match].running
                self._require(not running, Invariant.SECRET, "the seed of a match that is running")

    def _note(self, event: Event) -> None:
        if isinstance(event, Welcome):
            event = msgspec.structs.replace(event, games=[])
        text = codec.encode(event).decode()
        self._verdict.note("told", f"{self._name} {text}")

    def _room(self, room: RoomInfo) -> None:
        if room.room != self._code:
            self._results.clear()
        self._code, self._seat = room.room, room.seat
        finished = room.stats.matches if room.stats else 0
        if finished:
            last = self._ledger.find(room.room, finished - 1)
            self._require(last and last.outcome, Invariant.SAVED, "of a result that is not saved")
        if room.phase not in ("playing", "paused"):
            # Whoever comes back is shown the last position, from the seat that they had.
            self._account = last if finished else None
            self._seat = self._account.seat_of(self._player) if self._account else None
            return
        self._account = account = self._ledger.find(room.room, finished)
        self._require(account, Invariant.SAVED, f"of a match in {room.room} that is not saved")
        if account is None:
            return
        for index, seat in enumerate(room.seats):
            if seat.left and not account.game.drop_in:
                saved = index in account.forfeits
                self._require(saved, Invariant.SAVED, f"of a forfeit in {account} that is unsaved")
        if room.seat is not None:
            theirs = (room.seat, self._player) in account.owners
            about = f"that seat {room.seat} of {account} is theirs, but it is not"
            self._require(theirs, Invariant.ONE_OWNER, about)

    def _state(self, account: Account, state: State) -> None:
        realtime = state.acks is not None
        if state.step > account.steps + STEPS_PER_SECOND * realtime:
            about = f"of step {state.step} of {account}, which is saved up to {account.steps}"
            self._require(False, Invariant.SAVED, about)
        shown = ShownView(self._name, self._seat, in_order(bytes(state.view)), realtime)
        account.shown.setdefault(state.step, []).append(shown)
        if state.answer is None:
            return
        answers = {
            seat: msgspec.json.decode(codec.encode(action))
            for (step, seat), action in account.moves.items()
            if step == state.step
        }
        if self._seat is None or answers.get(self._seat) != state.answer:
            theirs = state.answer in answers.values()
            self._require(not theirs, Invariant.SECRET, f"another's sealed answer in {account}")
            self._require(False, Invariant.SAVED, f"of their answer in {account}, which is unsaved")

    def _over(self, over: MatchOver) -> None:
        account = self._ledger.matches.get(over.match)
        # The store adds the ratings.
        told = [replace(each, rating=None, rating_change=None) for each in over.results]
        saved = account and account.outcome and account.outcome.results == told
        self._require(saved, Invariant.SAVED, f"a result of match {over.match} that is not saved")
        again = over.match in self._results
        self._require(not again, Invariant.ONCE, f"the result of match {over.match} twice")
        self._results.add(over.match)
        here = account is None or account.room.code == self._code
        self._require(here, Invariant.ONCE, f"the result of {account} again, in room {self._code}")

    def _tournament(self, tournament: TournamentInfo) -> None:
        def members(matches: Iterable[TournamentMatch]) -> list[str]:
            return [slot.member for match in matches for slot in match.slots if slot.member]

        withdrawn = {each.member for each in tournament.standings if each.withdrawn}
        called = members(each for each in tournament.matches if each.room)
        groups: list[list[Any]] = [[member for member in called if member not in withdrawn]]
        groups += [members(each) for _, each in groupby(tournament.matches, attrgetter("round"))]
        groups.append(counted := [each.match for each in tournament.matches if each.match])
        for group in groups:
            self._require(
                len(group) == len(set(group)), Invariant.BRACKET, f"of a double in {group}"
            )
        for number in counted:
            saved = self._ledger.matches[number].outcome
            self._require(
                saved, Invariant.SAVED, f"that match {number} counts, which has no result"
            )

    def _require_saved(self, account: Account, step: int, seat: int) -> None:
        about = f"of seat {seat}'s answer at step {step} of {account}, which is not saved"
        self._require((step, seat) in account.moves, Invariant.SAVED, about)

    def _require(self, holds: object, invariant: Invariant, told: str) -> None:
        self._verdict.require(holds, invariant, f"{self._name} was told {told}")
