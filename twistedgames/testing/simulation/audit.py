"""The checks that look at a whole server, or at a whole match."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import msgspec
from twisted.internet.interfaces import IReactorTime

from twistedgames.api import Illegal
from twistedgames.client import Client, Status
from twistedgames.engine import journal
from twistedgames.engine.replay import Diverged, Replay, first_players
from twistedgames.server.ports.store import Store
from twistedgames.server.room.room import Room
from twistedgames.server.server import Server
from twistedgames.testing.faulty_store import at_once
from twistedgames.testing.simulation import piggy_bank
from twistedgames.testing.simulation.ledger import Account, Ledger, in_order
from twistedgames.testing.simulation.verdict import Invariant, Verdict
from twistedgames.wire import codec


def check_seats(verdict: Verdict, servers: Iterable[Server]) -> None:
    """A seat has one player, and on each server a player has one seat and one connection."""
    codes: Counter[str] = Counter()
    for server in servers:
        codes.update(server.rooms.keys())
        held = Counter(
            f"connections of player {session.player}"
            for session in server.connections.values()
            if session
        )
        for room in server.rooms.values():
            for index, seat in enumerate(room.seats):
                if (owner := seat.member) is not None:
                    held[f"seats of player {owner.player}"] += 1
                    session = server.roster.find(owner.player)
                    claim = session and (session.room, session.seat, session.player)
                    if claim != (room, index, seat.player):
                        held[f"claims on seat {index} of room {room.code}"] += 1
        held.update(
            f"claims on seat {session.seat} of room {session.room.code}"
            for session in server.roster
            if session.room and session.seat is not None
        )
        for what, count in held.items():
            verdict.require(count == 1, Invariant.ONE_OWNER, f"there are {count} {what}")
    for code, count in codes.items():
        verdict.require(count == 1, Invariant.ONE_OWNER, f"{count} servers run room {code}")


def check_closing(
    verdict: Verdict, clock: IReactorTime, fields: Mapping[str, Any], servers: Iterable[Server]
) -> None:
    """A room does not close on a person who is in it, unless its game has broken a limit."""

    def check(room: Room, present: list[str]) -> None:
        # If it is still open, what closed was a copy on a node that has lost its lease.
        verdict.require(not room.closed, Invariant.FAIR, f"room {room.code} closes on {present}")

    for server in servers:
        if (room := server.rooms.get(fields["room"])) and "the limit is" not in fields["reason"]:
            present = [member.name for member in room.members if member.connection]
            # A tournament's room has one match, and a drop-in match ends with its last player.
            if present and not room.saved.invited and not room.game.drop_in:
                clock.callLater(0, check, room, present)


def check_client(verdict: Verdict, servers: Iterable[Server], client: Client) -> None:
    """When all is quiet, a client is connected and knows where it is."""
    if client.status is Status.CLOSED:
        return
    believed = client.room and (client.room.room, client.room.seat, client.room.phase)
    actual = [
        session.room and (session.room.code, session.seat, session.room.phase)
        for server in servers
        for session in server.roster
        if session.connection and client.welcome and str(session.player) == client.welcome.player
    ]
    about = f"{client.name} believes in room, seat and phase {believed}; the server, in {actual}"
    verdict.require(actual == [believed], Invariant.ENDS, about)


def check_records(verdict: Verdict, store: Store, ledger: Ledger) -> None:
    """The history has each result once, and no standing rests on more matches than there were."""
    finished = [account for account in ledger.matches.values() if account.outcome]
    history = at_once(store.history(0, mine=False, game=None, before=None, limit=10_000))
    listed, expected = sorted(each.match for each in history), [each.number for each in finished]
    verdict.require(listed == expected, Invariant.ONCE, f"the history has {listed} of {expected}")
    played = Counter(
        (account.game.name, player)
        for account in finished
        for player in {player for _, player in account.owners if player is not None}
    )
    for player, profile in ledger.profiles.items():
        stored = at_once(store.load_profile(player, piggy_bank.game.name))
        about = f"player {player}'s profile is {stored!r}, and not the last one, {profile!r}"
        verdict.require(stored == profile, Invariant.PROFILE, about)
    for (game, player), matches in played.items():
        for standing in at_once(store.leaderboard(player, game, 1)):
            about = f"{standing.name} is ranked on {standing.matches} of {matches} {game} matches"
            verdict.require(not standing.you or standing.matches <= matches, Invariant.ONCE, about)


def check_replay(verdict: Verdict, account: Account) -> None:
    """Play the stored inputs again. They must give every view that was shown, and the result."""
    game, options = account.game, msgspec.convert(account.room.options, account.game.options)
    entries = [entry for page in account.pages for entry in page.entries]
    seats = len(first_players(entries) or account.room.seats)
    replay = Replay(seats, options, account.seed, account.steps, entries)
    match = replay.start(game)
    # Commands and arrivals give a step several views.
    views: defaultdict[int, set[tuple[int | None, bytes]]] = defaultdict(set)
    try:
        for _ in chain([None], replay.play(match)):
            for seat in [None, *match.lineup.occupied] if match.step in account.shown else ():
                views[match.step].add((seat, in_order(codec.encode(match.view(seat)))))
        for index, page in enumerate(account.stored):
            if page.checkpoint:
                data = [each.data for each in account.stored[index : index + 3]]
                list(journal.resuming(game, seats, options, account.seed, data, page.checkpoint))
    except (Diverged, Illegal) as error:
        verdict.fail(Invariant.REPLAYS, f"{account} stops at step {match.step}: {error}")
        return
    for step, replayed in views.items():
        _check_shown(verdict, account, step, replayed)
    over, outcome = match.result, account.outcome
    stored = [(each.rank, each.score) for each in outcome.results] if outcome else None
    again = [(over.ranks[seat], over.scores[seat]) for seat in match.placed] if over else None
    about = f"the ranks and scores of {account} are {stored}, and its replay gives {again}"
    verdict.require(again == stored, Invariant.REPLAYS, about)


def _check_shown(
    verdict: Verdict, account: Account, step: int, views: set[tuple[int | None, bytes]]
) -> None:
    for seen in account.shown[step]:
        if (seen.seat, seen.view) in views or (seen.realtime and step in account.retaken):
            continue
        # For a player who has left and come back to watch, a datagram may overtake that news.
        if seen.realtime and (None, seen.view) in views:
            continue
        about = f"at step {step} of {account}, {seen.name} was shown"
        for seat in sorted(seat for seat, view in views if seat is not None and view == seen.view):
            verdict.fail(Invariant.SECRET, f"{about} the view of seat {seat}")
        verdict.fail(Invariant.REPLAYS, f"{about} what its replay does not: {seen.view.decode()}")
