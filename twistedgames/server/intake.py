"""Whether a new match may start."""

from attrs import define

from twistedgames.wire.errors import Code, Refusal

DRAINING = "This server is closing for maintenance. Matches under way finish, and no more start."


@define
class Intake:
    draining: bool = False

    def objection(self) -> Refusal | None:
        """Why no match may start now. Every way of starting one asks here."""
        if self.draining:
            return Refusal(Code.DRAINING, DRAINING)
        return None

    def require_open(self) -> None:
        if (refusal := self.objection()) is not None:
            raise refusal
