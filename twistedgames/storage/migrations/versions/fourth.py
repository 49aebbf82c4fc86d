"""Finished tournaments."""

from alembic import op
from sqlalchemy import BigInteger, Column, Double, Integer, PrimaryKeyConstraint, Text

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table(
        "tournaments",
        Column("number", BigInteger().with_variant(Integer, "sqlite")),
        Column("token", Text, nullable=False),
        Column("ended", Double, nullable=False),
        Column("summary", Text, nullable=False),
        Column("document", Text, nullable=False),
        PrimaryKeyConstraint("number", name="tournaments_pk"),
        sqlite_autoincrement=True,
    )
    op.create_index("tournaments_by_token", "tournaments", ["token"], unique=True)
