"""What `status`, `rooms`, `players`, `nodes` and `bans` show. These keys are those of `--json`."""

import os
from datetime import UTC, datetime
from typing import Any

from twistedgames import __version__
from twistedgames.cluster.directory import Peer
from twistedgames.cluster.lease import Lease
from twistedgames.cluster.peers import FRESH_SECONDS
from twistedgames.server.ports.archive import Ban
from twistedgames.server.room.room import Room
from twistedgames.server.server import Server
from twistedgames.server.sessions.session import Session
from twistedgames.wire.address import Address


async def status(server: Server, uptime: float) -> dict[str, Any]:
    faults = await server.health.faults()
    rooms = server.rooms.values()
    return {
        "name": server.name,
        "version": __version__,
        "pid": os.getpid(),
        "uptime": round(uptime),
        "health": "; ".join(faults) or "ok",
        "draining": server.rooms.draining,
        "connections": len(server.connections),
        "players": len(server.roster),
        "rooms": len(rooms),
        "matches": server.rooms.matches,
        "bans": len(list(server.bans)),
        "games": [game.name for game in server.games],
    }


def room(room: Room) -> dict[str, Any]:
    return {
        "room": room.code,
        "game": room.game.name,
        "phase": room.phase,
        "match": room.log_fields["match"],
        "private": room.private,
        "spectators": room.spectators,
        "players": [seat.name for seat in room.seats if not seat.free],
    }


def player(session: Session) -> dict[str, Any]:
    connection = session.connection
    return {
        "player": session.player,
        "name": session.name,
        "address": session.address,
        "transport": connection.kind if connection else None,
        "room": session.room.code if session.room else None,
        "seat": session.seat,
        "bot": session.bot,
        "connected": connection is not None,
    }


def node(peer: Peer, lease: Lease) -> dict[str, Any]:
    info = peer.info
    state = "silent" if peer.silence >= FRESH_SECONDS else "draining" if info.draining else "ok"
    return {
        "node": peer.node,
        "here": peer.node == lease.node,
        "address": str(Address(info.address.host, info.address.port)),
        "state": state if lease.held else "unknown",
        "load": info.load,
        "players": info.players,
        "rooms": info.rooms,
        "matches": info.matches,
        "version": info.version,
        "name": info.name,
    }


def ban(ban: Ban) -> dict[str, Any]:
    end = None if ban.expires is None else datetime.fromtimestamp(ban.expires, UTC)
    return {
        "player": ban.player,
        "address": ban.address,
        "expires": end and end.isoformat(timespec="seconds"),
        "reason": ban.reason,
        "name": ban.name,
    }
