"""Everyone in the room, and what its host can do about them."""

from functools import partial

from twistedgames.client import Client
from twistedgames.wire.replies import MemberInfo, RoomInfo
from twistedgames.wire.requests import Kick, Lock, Mute, PassHost
from twistedgames_clients.membership import is_host, own_id
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import Confirm, draw_dialog
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import ordinal


class PeopleDialog(OnlineScreen):
    modal = True
    focus = "Close"

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._scroll = Scroll()

    def draw(self, ui: Ui) -> None:
        room = self.client.room
        assert room is not None
        title = f"In room {room.room}{', which is locked' * room.locked}"
        body, buttons = draw_dialog(ui, title, 168 + 48 * theme.clamp(len(room.members), 3, 9), 780)
        for row, member in ui.rows(body, self._scroll, room.members, 42):
            self._draw_member(ui, row, room, member)
        if is_host(self.client):
            lock, buttons = buttons.columns(2, 12)
            label = "Unlock the room" if room.locked else "Lock: let nobody else in"
            ui.button(lock, label, self.sender(Lock(not room.locked)), name="lock")
        ui.button(buttons, "Close", self.close)

    def _draw_member(self, ui: Ui, row: Box, room: RoomInfo, member: MemberInfo) -> None:
        who, name = member.member, member.name
        ui.rect(row, theme.RAISED if who == own_id(self.client) else theme.COURT, 10)
        doing = f"{ordinal(member.queue)} in line" if member.queue else "watching"
        tags = ["host" * (who == room.host_member), doing if member.seat is None else "seated"]
        x = row.x + 22 + ui.text(name, (row.x + 14, row.cy), 16, bold=True, width=220)
        words = ", ".join(filter(None, [*tags, "muted" * member.muted]))
        ui.text(words, (x, row.cy + 1), 13, theme.DIM, width=150)
        if is_host(self.client) and who != own_id(self.client):
            mute, promote, remove = Box(row.right - 318, row.y + 5, 312, 32).columns(3, 6)
            toggle = self.sender(Mute(who, not member.muted))
            ui.button(mute, "Unmute" if member.muted else "Mute", toggle, name=f"Mute {name}")
            ui.button(promote, "Make host", partial(self._promote, member), name=f"Promote {name}")
            ui.button(remove, "Remove", partial(self._remove, member), name=f"Remove {name}")

    def _promote(self, member: MemberInfo) -> None:
        warning, do = "Only they can give the role back.", self.sender(PassHost(member.member))
        self.open(Confirm(f"Make {member.name} the host?", warning, "Make host", do, "Cancel"))

    def _remove(self, member: MemberInfo) -> None:
        warning, do = "They cannot come back to this room.", self.sender(Kick(member.member))
        self.open(Confirm(f"Remove {member.name}?", warning, "Remove", do, "Cancel"))
