"""Players' profiles, and whose a replay is when its match had a secret option."""

from alembic import op
from sqlalchemy import BigInteger, Column, LargeBinary, PrimaryKeyConstraint, Text

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "profiles",
        Column("player", BigInteger),
        Column("game", Text),
        Column("profile", LargeBinary, nullable=False),
        PrimaryKeyConstraint("player", "game", name="profiles_pk"),
    )
    op.add_column("matches", Column("replay_for", BigInteger))
