"""Orders from one node to the others. They travel through the database, with the beats."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from attrs import define
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames.cluster.directory import Directory, Order

POLL_SECONDS = 0.1
ANSWER_SECONDS = 3


@define
class Relay:
    _clock: IReactorTime
    _directory: Directory
    obey: Callable[[bytes], Awaitable[bytes]] | None = None
    """Carries out another node's order, and gives the answer."""

    async def ask(self, nodes: Iterable[int], body: bytes) -> dict[int, bytes | None]:
        """Each node's answer, or None if it gave none in time."""
        answers: dict[int, bytes | None] = dict.fromkeys(nodes)
        awaited = {await self._directory.send_order(node, body): node for node in answers}
        deadline = self._clock.seconds() + ANSWER_SECONDS
        while awaited and self._clock.seconds() < deadline:
            await deferLater(self._clock, POLL_SECONDS)
            for number, answer in (await self._directory.collect_answers(list(awaited))).items():
                answers[awaited.pop(number)] = answer
        return answers

    async def answer(self, order: Order) -> None:
        if self.obey is None:
            return
        answer = await self.obey(order.body)
        # Whoever asked will say that we did not answer.
        with suppress(Exception):
            await self._directory.answer_order(order.number, answer)
