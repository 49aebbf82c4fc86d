"""The host's choice of another game for the same room."""

from functools import partial

from twistedgames.client import Client
from twistedgames.wire.requests import Configure
from twistedgames_clients.scene_runner import SceneCatalog
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import draw_dialog
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import seats_of


class GamesDialog(OnlineScreen):
    modal = True

    def __init__(self, client: Client, scenes: SceneCatalog) -> None:
        super().__init__(client)
        self._scenes, self._scroll = scenes, Scroll()
        self.focus = f"game {client.room.game}" if client.room else None

    def draw(self, ui: Ui) -> None:
        room, games = self.client.room, list(self.client.games.values())
        assert room is not None
        people = sum(each.seat is not None or bool(each.queue) for each in room.members)
        body, buttons = draw_dialog(ui, "What next?", 374 if len(games) <= 4 else 580, 980)
        for box, game in ui.grid(body, self._scroll, games, 4, 194, 12):
            ui.tile(box, f"game {game.name}", partial(self._choose, game.name))
            poster = Box(box.x + 8, box.y + 8, box.w - 16, 122)
            self._scenes.draw_poster(ui, poster, game.name, game.title)
            turns = ", taking turns" * (people > game.max_seats)
            note = "Being played" if game.name == room.game else seats_of(game) + turns
            ui.text(game.title, (box.x + 14, box.y + 150), 18, bold=True, width=box.w - 28)
            ui.text(note, (box.x + 14, box.y + 175), 13, theme.DIM, width=box.w - 28)
        kept = "The code, the people, the chat and the running score stay."
        ui.text(kept, (buttons.x, buttons.cy), 16, theme.DIM)
        ui.button(buttons.columns(4, 12)[-1], "Cancel", self.close)

    def _choose(self, game: str) -> None:
        self.close()
        if self.client.room and self.client.room.game != game:
            self.client.send(Configure(game=game))
