"""Which screen is due, and what each is given.

The page follows from the state of the client, so it cannot fall out of step with the server.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from attrs import Factory, define

from twistedgames.client import Status
from twistedgames.client.finder import Finder
from twistedgames.replay_file import Recording
from twistedgames_clients.connection import Connection
from twistedgames_clients.connector import Connector
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.scene_runner import SceneCatalog
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.screens.dialogs import confirm_stop_hosting
from twistedgames_clients.screens.entry.name import NameScreen
from twistedgames_clients.screens.entry.offline import OfflineDialog
from twistedgames_clients.screens.entry.servers import ServersScreen
from twistedgames_clients.screens.lobby.page import LobbyScreen
from twistedgames_clients.screens.match.play import PlayScreen
from twistedgames_clients.screens.match.results import ResultsScreen
from twistedgames_clients.screens.records.replay import ReplayScreen
from twistedgames_clients.screens.room.page import RoomScreen
from twistedgames_clients.screens.tournament.page import TournamentScreen
from twistedgames_clients.settings import Settings
from twistedgames_clients.ui.controls import Controls, Press

LINGER_SECONDS = 1.8
"""For how long a match's last moment stays in view."""


@define
class Navigation:
    _connector: Connector
    _settings: Settings
    _finder: Finder
    _scenes: SceneCatalog
    _feedback: Feedback
    _controls: Controls
    _held: Sequence[int]
    _quit: Press
    _recording: Recording | None
    """Set if the window was opened only to show this."""
    _showing: dict[object, Screen] = Factory(dict)
    _question: Screen | None = None

    def due(self) -> list[Screen]:
        """The page, under a dialog while the server is out of reach. Closing the page quits."""
        connector, connection = self._connector, self._connector.connection
        page = self._page(connection)
        room = connection.client.room if connection else None
        place = room and page.func is not TournamentScreen and (room.room, room.game)
        key = page.func, page.func is ServersScreen or connection, place or None
        wanted: dict[object, Callable[[], Screen]] = {key: page}
        if connection and connection.client.status is not Status.ONLINE:
            again, give_up = connector.reconnect, connector.disconnect
            wanted[connection] = partial(OfflineDialog, connection, again, give_up)
        if key not in self._showing:
            self._finder.stop()
        if page.func is ServersScreen and not (connection or connector.starting_host):
            for address in self._settings.recent_names():
                self._finder.watch(address)
            self._finder.start()
        self._showing = {key: self._showing.get(key) or make() for key, make in wanted.items()}
        if self._showing[key].closed:
            self._showing[key].closed = False
            self._quit()
        asking = [self._question] if self._question and not self._question.closed else []
        return [*self._showing.values(), *asking]

    def ask_to_quit(self) -> None:
        if self._connector.has_guests:
            self._question = confirm_stop_hosting(self._quit)
        else:
            self._quit()

    def name_screen(self) -> Screen:
        return NameScreen(self._settings.name, self._connector, self._scenes)

    def _page(self, connection: Connection | None) -> partial[Any]:
        scenes, feedback, connector = self._scenes, self._feedback, self._connector
        if self._recording:
            return partial(ReplayScreen, self._recording, scenes, feedback)
        if not self._settings.name:
            return partial(self.name_screen)
        if connection is None or connection.client.welcome is None:
            recent = self._settings.recent_names()
            return partial(ServersScreen, self._finder, recent, connector, feedback)
        client, tracker = connection.client, connection.tracker
        room, match = client.room, client.match
        seen = match is not None and match.over is not None and tracker.results_seen
        if client.tournament and (room is None or (room.tournament and seen)):
            return partial(TournamentScreen, connection)
        if room is None:
            return partial(LobbyScreen, connection, scenes, feedback, connector.disconnect)
        if match is None or tracker.scene is None or seen:
            return partial(RoomScreen, connection, scenes)
        if tracker.since_the_end > LINGER_SECONDS:
            return partial(ResultsScreen, connection, scenes, feedback)
        return partial(PlayScreen, connection, self._controls, self._held, feedback)
