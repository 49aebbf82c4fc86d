"""Who is here, kept current for those in the lobby who have asked."""

from twisted.internet.interfaces import IReactorTime

from twistedgames.server.limits import Limits
from twistedgames.server.lobby.bulletin import Bulletin
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.sessions.session import Session
from twistedgames.wire.replies import People, Person

GATHER_SECONDS = 2


class Presence:
    def __init__(self, clock: IReactorTime, limits: Limits, roster: Roster) -> None:
        self._limits, self._roster = limits, roster
        self._bulletin = bulletin = Bulletin(clock, self._everyone, GATHER_SECONDS)
        self.unsubscribe, self.stop = bulletin.unsubscribe, bulletin.stop
        self._local: People | None = None
        self._remote: list[People] = []

    @property
    def local(self) -> People:
        """This node's, of whom the last to come are listed."""
        if self._local is None:
            here = [each for each in self._roster if each.connection and not each.guest]
            here = [each for each in here if not each.bot]
            listed = [
                Person(str(each.player), each.name, each.room.game.name if each.room else None)
                for each in here[-self._limits.listed_people :]
            ]
            self._local = People(listed, len(here))
        return self._local

    def changed(self) -> None:
        self._local = None
        self._bulletin.changed()

    def set_remote(self, others: list[People]) -> None:
        if others != self._remote:
            self._remote = others
            self._bulletin.changed()

    def show(self, session: Session) -> None:
        if session.room is None:
            self._bulletin.subscribe(session)
        else:
            session.send(self._everyone())

    def _everyone(self) -> People:
        nodes = [self.local, *self._remote]
        # Someone who is being redirected is on two nodes for a moment.
        distinct = {person.member: person for node in nodes for person in node.people}
        listed = list(distinct.values())[: self._limits.listed_people]
        listed.sort(key=lambda person: person.name.casefold())
        return People(listed, sum(node.total for node in nodes))
