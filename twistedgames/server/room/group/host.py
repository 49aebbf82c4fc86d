"""What a room's host may do to its members, and who is let in."""

from collections.abc import Callable

from attrs import define

from twistedgames.server.room.member import Member
from twistedgames.server.room.messenger import Messenger
from twistedgames.server.room.seating import Seating
from twistedgames.server.room.state import RoomState
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Error, Notice

# How many removed players a room remembers, and how many muted ones.
MAX_REMEMBERED = 200


def require_host(state: RoomState, member: Member, deed: str) -> None:
    if state.saved.invited:
        raise Refusal(Code.NOT_HOST, "This room is run by its tournament.")
    if member is not state.host:
        raise Refusal(Code.NOT_HOST, f"Only the room's host may {deed}.")


def refusal_to_enter(state: RoomState, member: Member) -> Refusal | None:
    code = state.saved.code
    if member.player in state.barred:
        return Refusal(Code.LOCKED, f"The host has removed you from room {code}.")
    if state.admitted is not None and member.player not in state.admitted and not member.screen:
        return Refusal(Code.LOCKED, f"The host has locked room {code}.")
    return None


@define(eq=False)
class Moderator:
    _state: RoomState
    _seating: Seating
    _messenger: Messenger
    _log: Callable[..., None]
    _in_match: Callable[[], bool]
    _on_change: Callable[[], None]
    _on_removed: Callable[[Member, str], None]

    def handle(self, host: Member, request: r.Moderation) -> None:
        match request:
            case r.Kick():
                require_host(self._state, host, "remove a member")
                self._kick(host, self._find(request.member))
                return
            case r.Mute():
                require_host(self._state, host, "mute a member")
                self._mute(host, self._find(request.member), request.muted)
            case r.Lock():
                require_host(self._state, host, "lock it")
                here = [member.player for member in self._seating.people]
                self._state.admitted = here if request.locked else None
                self._log("room.locked", host, locked=request.locked)
            case r.PassHost():
                require_host(self._state, host, "pass that role on")
                self._pass_on(host, self._find(request.member))
        self._on_change()

    def _kick(self, host: Member, member: Member) -> None:
        state, seat = self._state, self._seating.members[member]
        if member is host:
            raise Refusal(Code.UNKNOWN_MEMBER, "You cannot remove yourself. Leave instead.")
        if seat is not None and self._in_match():
            if state.quick and state.game.rated:
                # Or whoever came first could escape any loss to a stranger.
                message = "In a quick match that has to wait until it is over. You can mute them."
                raise Refusal(Code.IN_MATCH, message)
            self._seating.seats[seat].removed = True
        state.barred = [*state.barred, member.player][-MAX_REMEMBERED:]
        self._log("room.kicked", member, by=host.player)
        self._on_removed(member, "removed by the host")
        why = f"The host has removed you from room {state.saved.code}."
        self._messenger.send_off(member, Error(Code.ROOM_CLOSED, why))

    def _mute(self, host: Member, member: Member, muted: bool) -> None:
        others = [player for player in self._state.muted if player != member.player]
        self._state.muted = [*others, member.player][-MAX_REMEMBERED:] if muted else others
        self._log("room.muted", member, by=host.player, muted=muted)

    def _pass_on(self, host: Member, member: Member) -> None:
        if member not in self._seating.participants:
            name = self._seating.names[member]
            raise Refusal(Code.NO_SEAT, f"{name} is only watching, and must join to be the host.")
        self._seating.appointed = member
        self._log("room.host_changed", member, by=host.player)
        self._messenger.send(member, Notice("You are now this room's host."))

    def _find(self, typed: str) -> Member:
        for member in self._seating.people:
            if str(member.player) == typed.strip():
                return member
        raise Refusal(Code.UNKNOWN_MEMBER, f"There is no member {typed!r} in this room.")
