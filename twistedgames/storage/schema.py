"""The tables, the same on SQLite and PostgreSQL. A change here needs a migration.

Times are seconds since 1970. Documents are JSON.
"""

from typing import Any, TypeAlias

import msgspec
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)
from sqlalchemy.dialects import postgresql, sqlite

Upsert: TypeAlias = sqlite.Insert | postgresql.Insert

# SQLite counts up only in a column whose type is spelt INTEGER, which has 64 bits there.
Serial = BigInteger().with_variant(Integer, "sqlite")

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "uq": "%(table_name)s_%(column_0_N_name)s_unique",
    }
)

players = Table(
    "players",
    metadata,
    Column("player", Serial, primary_key=True),
    Column("key_hash", LargeBinary, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("seen", Double, nullable=False),
    Column("played", Boolean, nullable=False),
    Index("players_by_absence", "played", "seen"),
    # Or a pruned player's number, and with it their history, could pass to a stranger.
    sqlite_autoincrement=True,
)

further_keys = Table(
    "further_keys",
    metadata,
    Column("arrival", Serial, primary_key=True),
    Column("key_hash", LargeBinary, nullable=False, unique=True),
    Column("player", BigInteger, nullable=False),
    Index("further_keys_by_player", "player"),
)

transfers = Table(
    "transfers",
    metadata,
    Column("code_hash", LargeBinary, primary_key=True),
    Column("player", BigInteger, nullable=False, unique=True),
    Column("expires", Double, nullable=False),
)

aliases = Table(
    "aliases",
    metadata,
    Column("player", Serial, primary_key=True, autoincrement=False),
    Column("name", Text),
    Column("hidden", Boolean, nullable=False),
)

rooms = Table(
    "rooms",
    metadata,
    Column("arrival", Serial, primary_key=True),
    Column("code", Text, nullable=False, unique=True),
    Column("document", Text, nullable=False),  # A SavedRoom.
    Column("running", BigInteger),  # Its match.
)

matches = Table(
    "matches",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("game", Text, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("cooperative", Boolean, nullable=False),
    Column("options", Text, nullable=False),
    Column("seed", LargeBinary, nullable=False),
    Column("seats", Text, nullable=False),  # A list of SavedSeat.
    Column("started", Double, nullable=False),
    # The rest is null while it runs. One that was abandoned has ended without results.
    Column("ended", Double),
    Column("results", Text),  # A list of Result.
    Column("steps", BigInteger),
    Column("seconds", Double),
    Column("replay_for", BigInteger),  # If it had a secret option: the host who set that.
    Column("season", BigInteger, nullable=False, server_default="1"),  # In which it ended.
    Index("matches_by_game", "game", "number"),
    Index("matches_by_season", "season", "number"),
    sqlite_autoincrement=True,
)

appearances = Table(
    "appearances",
    metadata,
    Column("player", BigInteger, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("game", Text, nullable=False),
    sqlite_with_rowid=False,
)

pages = Table(
    "pages",
    metadata,
    Column("number", BigInteger, primary_key=True),
    Column("position", BigInteger, primary_key=True),
    Column("page", LargeBinary, nullable=False),
    Column("checkpoint", LargeBinary),
)

# One row for each match that has ended and still has pages.
journals = Table(
    "journals",
    metadata,
    Column("number", Serial, primary_key=True, autoincrement=False),
    Column("ended", Double, nullable=False),
    Column("size", BigInteger, nullable=False),
)


def _standing() -> list[Column[Any]]:
    return [
        Column("player", BigInteger, primary_key=True),
        Column("game", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("matches", BigInteger, nullable=False),
        Column("value", BigInteger, nullable=False),
        Column("mu", Double, nullable=False),
        Column("sigma", Double, nullable=False),
    ]


standings = Table("standings", metadata, *_standing(), Index("standings_by_value", "game", "value"))

past_standings = Table(
    "past_standings",
    metadata,
    Column("season", BigInteger, primary_key=True),
    *_standing(),
    Index("past_standings_by_value", "season", "game", "value"),
)

# The first has no row.
seasons = Table(
    "seasons",
    metadata,
    Column("season", Serial, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
    Column("started", Double, nullable=False),
)

tournaments = Table(
    "tournaments",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("token", Text, nullable=False),
    Column("ended", Double, nullable=False),
    Column("summary", Text, nullable=False),  # A TournamentRecord.
    Column("document", Text, nullable=False),  # A TournamentInfo.
    Index("tournaments_by_token", "token", unique=True),
    sqlite_autoincrement=True,
)

profiles = Table(
    "profiles",
    metadata,
    Column("player", BigInteger, primary_key=True),
    Column("game", Text, primary_key=True),
    Column("profile", LargeBinary, nullable=False),
)

bans = Table(
    "bans",
    metadata,
    Column("arrival", Serial, primary_key=True),
    Column("player", BigInteger, unique=True),
    Column("address", Text, unique=True),
    Column("reason", Text, nullable=False),
    Column("expires", Double),
)

probes = Table(
    "probes",
    metadata,
    Column("probe", Serial, primary_key=True, autoincrement=False),
    Column("written", Double, nullable=False),
)

# The rest is a cluster's directory. A daemon on its own leaves it empty.

nodes = Table(
    "nodes",
    metadata,
    Column("node", Serial, primary_key=True),
    Column("card", Text, nullable=False),  # A NodeInfo.
    Column("beat", Double, nullable=False),
    Column("steady", Double, nullable=False),  # Since when its beats have had no gap.
)

# One row for each room.
places = Table(
    "places",
    metadata,
    Column("arrival", Serial, primary_key=True),
    Column("code", Text, nullable=False, unique=True),
    Column("node", BigInteger),
    Column("handed", Boolean, nullable=False),
    Column("game", Text, nullable=False),
    Column("summary", Text),  # A RoomSummary.
    Column("shelf", Integer),  # In the room list: 0 with a free seat, 1 without, null if unlisted.
    Column("waiting", Boolean, nullable=False),
    Index("places_by_node", "node"),
    Index("places_by_shelf", "shelf", "arrival"),
    Index("places_by_wait", "waiting", "game", "arrival"),
)

seats = Table(
    "seats",
    metadata,
    Column("player", Serial, primary_key=True, autoincrement=False),
    Column("code", Text, nullable=False),
    Index("seats_by_room", "code"),
)

holds = Table(
    "holds",
    metadata,
    Column("player", Serial, primary_key=True, autoincrement=False),
    Column("node", BigInteger, nullable=False),
    Column("seeking", Text),  # A game, for a quick match.
)

orders = Table(
    "orders",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("node", BigInteger, nullable=False),
    Column("sent", Double, nullable=False),
    Column("body", LargeBinary, nullable=False),
    Column("taken", Boolean, nullable=False),
    Column("answer", LargeBinary),
)


def upsert(connection: Connection, table: Table) -> Upsert:
    """An INSERT that has `on_conflict_...`, which each dialect offers under its own name."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def document(value: Any) -> str:
    return msgspec.json.encode(value).decode()
