"""`kick`, `ban` and `unban`, for a player by number or name, or for an address or network."""

from contextlib import suppress
from ipaddress import ip_network
from typing import Any

from twistedgames.daemon.admin import messages as m
from twistedgames.daemon.admin import reports
from twistedgames.daemon.admin.messages import Declined
from twistedgames.server.access import addresses
from twistedgames.server.ports.archive import Ban
from twistedgames.server.server import Server
from twistedgames.server.sessions.session import Session
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.text import clean

MAX_REASON = 200
MAX_PLAYER_DIGITS = 15


class KicksAndBans:
    """A number is always a player's number, and an address an address, whatever anyone's name."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._bans = server.bans
        self._log = server.log

    def kick(self, command: m.Kick, by: str) -> dict[str, Any]:
        reason = _reason(command.reason)
        if not (sessions := self._sessions(command.who)):
            raise Declined(f"nobody here is {command.who!r}; `players` lists who is")
        kicked = [reports.player(session) for session in sessions]
        message = "The operator has removed you" + (f": {reason}" if reason else ".")
        for session in sessions:
            self._log.info("admin.kick", **session.log_fields, reason=reason or None, by=by)
            self._server.expel(session, Refusal(Code.KICKED, message, fatal=True))
        return {"kicked": kicked}

    async def ban(self, command: m.Ban, by: str) -> dict[str, Any]:
        expires = command.seconds and self._bans.now() + command.seconds
        terms: dict[str, Any] = {"reason": _reason(command.reason), "expires": expires}
        bans, about = [], {}
        if (network := _network(command.who)) is not None:
            bans.append(Ban(address=_spelt(network), **terms))
        else:
            player = self._player(command.who)
            session = self._server.roster.find(player)
            bans.append(Ban(player=player, name=session.name if session else None, **terms))
            about = session.log_fields if session else {}
            if command.address:
                bans.append(Ban(address=_address_block(session, command.who), **terms))
        for ban in bans:
            await self._bans.add(ban)
            fields = {**about, **{k: v for k, v in reports.ban(ban).items() if v}}
            self._log.info("admin.ban", **fields, of="player" if ban.player else "address", by=by)
        return {"bans": [reports.ban(ban) for ban in bans], "kicked": self._expel_banned()}

    async def unban(self, command: m.Unban, by: str) -> dict[str, Any]:
        network, player = _network(command.who), player_number(command.who)
        address = None if network is None else _spelt(network)
        if not (address or player) or not await self._bans.remove(player=player, address=address):
            hint = "give a player's number or an address, as `bans` lists them"
            raise Declined(f"there is no ban of {command.who!r}; {hint}")
        self._log.info("admin.unban", player=player, address=address, by=by)
        return {"player": player, "address": address}

    async def enforce(self) -> list[dict[str, Any]]:
        await self._bans.load()
        return self._expel_banned()

    def _expel_banned(self) -> list[dict[str, Any]]:
        expelled = []
        for session in tuple(self._server.roster):
            if refusal := self._bans.refusal(session.address, session.player):
                expelled.append(reports.player(session))
                self._server.expel(session, refusal)
        for connection in tuple(self._server.connections):
            if refusal := self._bans.refusal(connection.address):
                connection.refuse(refusal)
        return expelled

    def _player(self, who: str) -> int:
        if (number := player_number(who)) is not None:
            return number
        if not (sessions := self._sessions(who)):
            raise Declined(f"nobody here is {who!r}; the log has the numbers of those who left")
        return sessions[0].player

    def _sessions(self, who: str) -> list[Session]:
        roster = self._server.roster
        if (network := _network(who)) is not None:
            return [each for each in roster if _ip_within(each.address, network)]
        number = identify(who, [reports.player(each) for each in roster])
        return [each for each in roster if each.player == player_number(number)]


def identify(who: str, players: list[dict[str, Any]]) -> str:
    """The number of the one player who has this name. Anything else comes back as it is."""
    if _network(who) is not None or player_number(who) is not None:
        return who
    name = clean(who).casefold()
    named = {each["player"]: each["address"] for each in players if each["name"].casefold() == name}
    if len(named) > 1:
        which = ", ".join(f"{player} (at {at})" for player, at in list(named.items())[:20])
        raise Declined(f"{len(named)} players are called {who!r}; give a number: {which}")
    return str(next(iter(named), who))


def player_number(who: str) -> int | None:
    digits = who.strip()
    valid = digits.isascii() and digits.isdigit() and len(digits) <= MAX_PLAYER_DIGITS
    return int(digits) or None if valid else None


def _network(who: str) -> addresses.Network | None:
    text = who.strip().strip("[]")
    with suppress(ValueError):
        return ip_network(addresses.parse(text) or text, strict=False)
    return None


def _ip_within(address: str | None, network: addresses.Network) -> bool:
    return (ip := addresses.parse(address or "")) is not None and ip in network


def _spelt(network: addresses.Network) -> str:
    return str(network[0] if network.num_addresses == 1 else network)


def _address_block(session: Session | None, who: str) -> str:
    if session is None or addresses.parse(address := session.address or "") is None:
        raise Declined(f"the address of {who!r} is not known; ban it by itself")
    return addresses.address_block(address)


def _reason(text: str) -> str:
    if len(reason := clean(text)) > MAX_REASON:
        raise Declined(f"a reason has at most {MAX_REASON} characters")
    return reason
