"""What the screens of one room share: its chat, its countdown and its match's scene."""

from collections.abc import Iterator

from twisted.internet.interfaces import IReactorTime

from twistedgames.client import Client, Event, Status
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import Chat, Error, MatchOver, Notice, RoomInfo, State
from twistedgames_clients import sound
from twistedgames_clients.chat_log import ChatLog, News
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.scene_runner import SceneCatalog, SceneRunner
from twistedgames_clients.ui import theme
from twistedgames_clients.wording import ordinal


class RoomTracker:
    def __init__(
        self, client: Client, clock: IReactorTime, scenes: SceneCatalog, feedback: Feedback
    ) -> None:
        self.chat = ChatLog()
        self.scene: SceneRunner | None = None
        self.results_seen = False
        self._client, self._clock, self._scenes, self._feedback = client, clock, scenes, feedback
        self._room: RoomInfo | None = None
        self._room_heard = self._ended = 0.0
        self._last_place: list[News] = []

    @property
    def starts_in(self) -> float | None:
        if self._room is None or self._room.starts_in is None:
            return None
        return max(0, self._room.starts_in - (self._clock.seconds() - self._room_heard))

    @property
    def since_the_end(self) -> float:
        """Seconds for which the match has been over and its scene at rest."""
        match, now = self._client.match, self._clock.seconds()
        if not (match and match.over) or (self.scene and self.scene.busy):
            self._ended = now
        return now - self._ended

    def colour(self, seat: int) -> theme.Colour:
        current = self.scene and self.scene.match is self._client.match
        return self.scene.colour(seat) if self.scene and current else theme.seat_colour(seat)

    def heard(self, event: Event) -> None:
        match event:
            case RoomInfo():
                self._room_changed(event)
            case State():
                self._state_changed()
            case MatchOver():
                self._ended, self.results_seen = self._clock.seconds(), False
                self._tell_place(event)
            case Chat():
                self._someone_said(event)
            case Notice():
                self.chat.lines.append(News(event.text, important=True))
            case Error(code=Code.TOO_FAST | Code.BAD_TEXT | Code.MUTED):
                self.chat.take_back()
            case Status.RECONNECTING:
                self.chat.take_back_all()

    def _tell_place(self, over: MatchOver) -> None:
        """A tournament may call the player to their next room before the results are shown."""
        own = next((each for each in over.results if each.seat == over.seat), None)
        if own and self._room and self._room.tournament:
            joint = "joint " * (sum(each.rank == own.rank for each in over.results) > 1)
            words = f"You came {joint}{ordinal(own.rank)} in your last match."
            if own.rating_change is not None:
                words += f" Your rating is {own.rating} ({own.rating_change:+})."
            self._feedback.announce(words, topic="seat")
            self._last_place = [News(words, important=True)]

    def _someone_said(self, line: Chat) -> None:
        self.chat.lines.append(line)
        self._feedback.play(sound.CHAT)
        me = self._client.welcome
        # An older daemon gives no member.
        if me and (line.member == me.player if line.member else line.name == me.name):
            self.chat.confirm()

    def _room_changed(self, room: RoomInfo) -> None:
        before, self._room, self._room_heard = self._room, room, self._clock.seconds()
        moved = before is None or before.room != room.room
        if room.seat is None and (moved or (before and before.seat is not None)):
            place = self._client.place_in_queue
            why = f"are {ordinal(place)} in line for a seat" if place else "have no seat"
            self._feedback.announce(f"You are watching, and {why}.", topic="seat")
        if moved and room.tournament and room.seat is not None:
            self._feedback.play(sound.BEGIN)
        if before and moved:
            self.chat = ChatLog()
            self.chat.lines += self._last_place
            self._last_place = []
        elif before:
            were, are = _seated(before), _seated(room)
            self.chat.lines += [News(f"{are[who]} sat down") for who in are if who not in were]
            self.chat.lines += [News(f"{were[who]} got up") for who in were if who not in are]
            self.chat.lines += map(News, self._changes(before, room))

    def _changes(self, before: RoomInfo, room: RoomInfo) -> Iterator[str]:
        if room.locked != before.locked:
            yield "The room is locked" if room.locked else "The room is open again"
        muted = {member.member for member in before.members if member.muted}
        for member in room.members:
            if member.member == room.host_member != before.host_member:
                yield f"{member.name} is now the host"
            if member.muted != (member.member in muted):
                yield f"{member.name} is {'muted' if member.muted else 'no longer muted'}"

    def _state_changed(self) -> None:
        match, room, feedback = self._client.match, self._client.room, self._feedback
        if match is None or room is None:
            return
        if self.scene is None or self.scene.match is not match:
            # A scene reads the game's own types, so it needs the game's package too.
            scene = self._scenes.find(room.game) if match.game else None
            game = self._client.games[room.game]
            if (welcome := self._client.welcome) and welcome.web:
                match.link = f"{welcome.web}#{room.room}"
            self.scene = SceneRunner(match, game, scene, feedback)
            feedback.play(sound.BEGIN)
        elif not match.realtime:
            self.scene.observe(self._clock.seconds())


def _seated(room: RoomInfo) -> dict[str, str]:
    return {seat.member or seat.name: seat.name for seat in room.seats if not seat.left}
