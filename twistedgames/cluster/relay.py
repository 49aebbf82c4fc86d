"""Orders from one node to the others. They travel through the database, with the beats."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from twisted.internet.defer import Deferred

from twistedgames.cluster.directory import Order
from twistedgames.cluster.node import Node

POLL_SECONDS = 0.1
ANSWER_SECONDS = 3


class Relay:
    def __init__(self, node: Node, obey: Callable[[bytes], Awaitable[bytes]]) -> None:
        self._member = node.member
        self._obey = obey
        node.on_order = lambda order: Deferred.fromCoroutine(self._answer(order))

    async def ask(self, nodes: Iterable[int], body: bytes) -> dict[int, bytes | None]:
        """Each node's answer, or None if it gave none in time."""
        member = self._member
        answers: dict[int, bytes | None] = dict.fromkeys(nodes)
        awaited = {await member.directory.send_order(node, body): node for node in answers}
        deadline = member.now() + ANSWER_SECONDS
        while awaited and member.now() < deadline:
            await member.sleep(POLL_SECONDS)
            for number, answer in (await member.directory.collect_answers(list(awaited))).items():
                answers[awaited.pop(number)] = answer
        return answers

    async def _answer(self, order: Order) -> None:
        answer = await self._obey(order.body)
        # Whoever asked will say that we did not answer.
        with suppress(Exception):
            await self._member.directory.answer_order(order.number, answer)
