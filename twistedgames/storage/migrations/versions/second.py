"""A cluster's directory: its nodes, where each room and seat is, and the operator's orders."""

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

revision = "2"
down_revision = "1"

_Serial = BigInteger().with_variant(Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "nodes",
        Column("node", _Serial),
        Column("card", Text, nullable=False),
        Column("beat", Double, nullable=False),
        Column("steady", Double, nullable=False),
        PrimaryKeyConstraint("node", name="nodes_pk"),
    )
    op.create_table(
        "places",
        Column("arrival", _Serial),
        Column("code", Text, nullable=False),
        Column("node", BigInteger),
        Column("handed", Boolean, nullable=False),
        Column("game", Text, nullable=False),
        Column("summary", Text),
        Column("shelf", Integer),
        Column("waiting", Boolean, nullable=False),
        PrimaryKeyConstraint("arrival", name="places_pk"),
        UniqueConstraint("code", name="places_code_unique"),
    )
    op.create_index("places_by_node", "places", ["node"])
    op.create_index("places_by_shelf", "places", ["shelf", "arrival"])
    op.create_index("places_by_wait", "places", ["waiting", "game", "arrival"])
    op.create_table(
        "seats",
        Column("player", _Serial, autoincrement=False),
        Column("code", Text, nullable=False),
        PrimaryKeyConstraint("player", name="seats_pk"),
    )
    op.create_index("seats_by_room", "seats", ["code"])
    op.create_table(
        "holds",
        Column("player", _Serial, autoincrement=False),
        Column("node", BigInteger, nullable=False),
        Column("seeking", Text),
        PrimaryKeyConstraint("player", name="holds_pk"),
    )
    op.create_table(
        "orders",
        Column("number", _Serial),
        Column("node", BigInteger, nullable=False),
        Column("sent", Double, nullable=False),
        Column("body", LargeBinary, nullable=False),
        Column("taken", Boolean, nullable=False),
        Column("answer", LargeBinary),
        PrimaryKeyConstraint("number", name="orders_pk"),
    )
