"""Further keys, transfer codes, seasons, and the operator's names for players."""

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

revision = "5"
down_revision = "4"


def upgrade() -> None:
    serial = BigInteger().with_variant(Integer, "sqlite")
    op.create_table(
        "further_keys",
        Column("arrival", serial),
        Column("key_hash", LargeBinary, nullable=False),
        Column("player", BigInteger, nullable=False),
        PrimaryKeyConstraint("arrival", name="further_keys_pk"),
        UniqueConstraint("key_hash", name="further_keys_key_hash_unique"),
    )
    op.create_index("further_keys_by_player", "further_keys", ["player"])
    op.create_table(
        "transfers",
        Column("code_hash", LargeBinary),
        Column("player", BigInteger, nullable=False),
        Column("expires", Double, nullable=False),
        PrimaryKeyConstraint("code_hash", name="transfers_pk"),
        UniqueConstraint("player", name="transfers_player_unique"),
    )
    op.create_table(
        "aliases",
        Column("player", serial, autoincrement=False),
        Column("name", Text),
        Column("hidden", Boolean, nullable=False),
        PrimaryKeyConstraint("player", name="aliases_pk"),
    )
    op.create_table(
        "seasons",
        Column("season", serial, autoincrement=False),
        Column("name", Text, nullable=False),
        Column("started", Double, nullable=False),
        PrimaryKeyConstraint("season", name="seasons_pk"),
    )
    op.create_table(
        "past_standings",
        Column("season", BigInteger),
        Column("player", BigInteger),
        Column("game", Text),
        Column("name", Text, nullable=False),
        Column("matches", BigInteger, nullable=False),
        Column("value", BigInteger, nullable=False),
        Column("mu", Double, nullable=False),
        Column("sigma", Double, nullable=False),
        PrimaryKeyConstraint("season", "player", "game", name="past_standings_pk"),
    )
    op.create_index("past_standings_by_value", "past_standings", ["season", "game", "value"])
    op.add_column("matches", Column("season", BigInteger, nullable=False, server_default="1"))
    op.create_index("matches_by_season", "matches", ["season", "number"])
