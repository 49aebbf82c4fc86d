"""Identities, rooms, matches and their journals, standings and bans."""

from alembic import op
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    Text,
    UniqueConstraint,
)

revision = "1"
down_revision = None

_Serial = BigInteger().with_variant(Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "players",
        Column("player", _Serial),
        Column("key_hash", LargeBinary, nullable=False),
        Column("name", Text, nullable=False),
        Column("seen", Double, nullable=False),
        Column("played", Boolean, nullable=False),
        PrimaryKeyConstraint("player", name="players_pk"),
        UniqueConstraint("key_hash", name="players_key_hash_unique"),
        sqlite_autoincrement=True,
    )
    op.create_index("players_by_absence", "players", ["played", "seen"])
    op.create_table(
        "rooms",
        Column("arrival", _Serial),
        Column("code", Text, nullable=False),
        Column("document", Text, nullable=False),
        Column("running", BigInteger),
        PrimaryKeyConstraint("arrival", name="rooms_pk"),
        UniqueConstraint("code", name="rooms_code_unique"),
    )
    op.create_table(
        "matches",
        Column("number", _Serial),
        Column("game", Text, nullable=False),
        Column("version", BigInteger, nullable=False),
        Column("cooperative", Boolean, nullable=False),
        Column("options", Text, nullable=False),
        Column("seed", LargeBinary, nullable=False),
        Column("seats", Text, nullable=False),
        Column("started", Double, nullable=False),
        Column("ended", Double),
        Column("results", Text),
        Column("steps", BigInteger),
        Column("seconds", Double),
        PrimaryKeyConstraint("number", name="matches_pk"),
        sqlite_autoincrement=True,
    )
    op.create_index("matches_by_game", "matches", ["game", "number"])
    op.create_table(
        "appearances",
        Column("player", BigInteger),
        Column("number", BigInteger),
        Column("game", Text, nullable=False),
        PrimaryKeyConstraint("player", "number", name="appearances_pk"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "pages",
        Column("number", BigInteger),
        Column("position", BigInteger),
        Column("page", LargeBinary, nullable=False),
        Column("checkpoint", LargeBinary),
        PrimaryKeyConstraint("number", "position", name="pages_pk"),
    )
    op.create_table(
        "journals",
        Column("number", _Serial, autoincrement=False),
        Column("ended", Double, nullable=False),
        Column("size", BigInteger, nullable=False),
        PrimaryKeyConstraint("number", name="journals_pk"),
    )
    op.create_table(
        "standings",
        Column("player", BigInteger),
        Column("game", Text),
        Column("name", Text, nullable=False),
        Column("matches", BigInteger, nullable=False),
        Column("value", BigInteger, nullable=False),
        Column("mu", Double, nullable=False),
        Column("sigma", Double, nullable=False),
        PrimaryKeyConstraint("player", "game", name="standings_pk"),
    )
    op.create_index("standings_by_value", "standings", ["game", "value"])
    op.create_table(
        "bans",
        Column("arrival", _Serial),
        Column("player", BigInteger),
        Column("address", Text),
        Column("reason", Text, nullable=False),
        Column("expires", Double),
        PrimaryKeyConstraint("arrival", name="bans_pk"),
        UniqueConstraint("player", name="bans_player_unique"),
        UniqueConstraint("address", name="bans_address_unique"),
    )
    op.create_table(
        "probes",
        Column("probe", _Serial, autoincrement=False),
        Column("written", Double, nullable=False),
        PrimaryKeyConstraint("probe", name="probes_pk"),
    )
